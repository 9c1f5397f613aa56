/* A sample lands just after a slow instruction, or on it. For a contended line that may be the
   store, or the load before it, so the nearest store on either side is taken, provided that the
   registers of its address do not change in between. */
#include "tool/run/decode.h"

/* Decoding that starts at any byte falls into step well within the lead. */
enum { LEAD_BYTES = 192, REACH = 8, STORE_REACH = 4 };

/* The sampled instruction is at REACH, and those from `first` to `last` are known. */
struct window {
    struct instruction at[2 * REACH + 1];
    int first, last;
};

static void read_window(struct code code, struct window *window)
{
    uint64_t starts[REACH], address = code.address - MIN(code.address, LEAD_BYTES);
    int count = 0;
    for (struct instruction scratch; address < code.address;) {
        bool valid = instruction_decode(code.image, address, &scratch);
        starts[count % REACH] = address;
        count = valid ? count + 1 : 0;
        address += valid ? scratch.code.length : 1;
    }
    window->first = REACH;
    while (address == code.address && window->first > 0 && count > 0)
        instruction_decode(code.image, starts[--count % REACH], &window->at[--window->first]);

    address = code.address;
    window->last = REACH - 1;
    while (window->last < 2 * REACH &&
           instruction_decode(code.image, address, &window->at[window->last + 1]))
        address += window->at[++window->last].code.length;
}

static bool leaves_for_good(const struct instruction *instruction)
{
    ZydisInstructionCategory category = instruction->code.meta.category;
    return category == ZYDIS_CATEGORY_UNCOND_BR || category == ZYDIS_CATEGORY_CALL ||
           category == ZYDIS_CATEGORY_RET;
}

/* Describes the store at `position`, if there is one and its address can be told. */
static bool take_store(const struct window *window, int position, struct decoded *decoded)
{
    if (position < window->first || position > window->last)
        return false;
    const struct instruction *store = &window->at[position];
    const ZydisDecodedOperand *target = memory_operand(store, ZYDIS_OPERAND_ACTION_MASK_WRITE);
    if (!target || target->mem.base == ZYDIS_REGISTER_RSP ||
        target->mem.segment == ZYDIS_REGISTER_FS)
        return false;
    unsigned needed = register_bit(target->mem.base) | register_bit(target->mem.index);
    for (int i = MIN(position, REACH); i < MAX(position, REACH); i++)
        if (registers_written(&window->at[i]) & needed || leaves_for_good(&window->at[i]))
            return false;
    *decoded = (struct decoded){.stores = true,
                                .store_at = store->address,
                                .base = register_number(target->mem.base),
                                .index = register_number(target->mem.index),
                                .scale = target->mem.scale,
                                .size = target->size / 8,
                                .offset = target->mem.disp.value};
    if (target->mem.base == ZYDIS_REGISTER_RIP) {
        decoded->base = SAMPLED_IP;
        decoded->offset +=
            (int64_t)(store->address + store->code.length - window->at[REACH].address);
    }
    return true;
}

/* Whether the instructions can only be waiting for another thread: they pause, or they read the
   same memory again and again and carry nothing from one round to the next. */
static bool only_polls(const struct instruction *first, const struct instruction *last)
{
    unsigned written = 0, addressing = 0;
    bool reads = false, plain = true;
    for (const struct instruction *at = first; at <= last; at++) {
        switch (at->code.mnemonic) {
        case ZYDIS_MNEMONIC_PAUSE:
            return true;
        case ZYDIS_MNEMONIC_MOV:
        case ZYDIS_MNEMONIC_MOVZX:
        case ZYDIS_MNEMONIC_MOVSXD:
        case ZYDIS_MNEMONIC_CMP:
        case ZYDIS_MNEMONIC_TEST:
        case ZYDIS_MNEMONIC_NOP:
            break;
        default:
            plain &= at->code.meta.category == ZYDIS_CATEGORY_COND_BR;
        }
        const ZydisDecodedOperand *source = memory_operand(at, ZYDIS_OPERAND_ACTION_MASK_READ);
        reads |= source != NULL;
        addressing |= source ? register_bit(source->mem.base) | register_bit(source->mem.index) : 0;
        written |= registers_written(at);
        plain &= !memory_operand(at, ZYDIS_OPERAND_ACTION_MASK_WRITE);
    }
    return plain && reads && !(written & addressing);
}

static bool in_polling_loop(const struct window *window)
{
    if (window->first < REACH && window->at[REACH - 1].code.mnemonic == ZYDIS_MNEMONIC_PAUSE)
        return true;
    for (int end = REACH; end <= window->last; end++) {
        const struct instruction *jump = &window->at[end];
        uint64_t target = jump_target(jump);
        for (int start = window->first; start <= REACH; start++)
            if (window->at[start].address == target)
                return only_polls(&window->at[start], jump);
    }
    return false;
}

const struct decoded *decode_around(struct arena *arena, struct code code)
{
    void **slot = map_at(arena, &code.image->instructions, code.address);
    if (*slot)
        return *slot;
    struct decoded *decoded = *slot = arena_new(arena, struct decoded);
    struct window window;
    read_window(code, &window);
    if (window.last < REACH)
        return decoded;
    decoded->spins = in_polling_loop(&window);
    for (int distance = 0; distance < STORE_REACH && !decoded->spins; distance++)
        if (take_store(&window, REACH - 1 - distance, decoded) ||
            take_store(&window, REACH + distance, decoded))
            break;
    for (int i = MAX(window.first, REACH - 2); i <= REACH; i++)
        decoded->follows_system_call |= window.at[i].code.mnemonic == ZYDIS_MNEMONIC_SYSCALL;
    return decoded;
}
