/* Unwinds a copy of the top of a stack. libdw interprets the call frame information once for each
   address; the result is kept in a form so plain that a frame then costs a few additions. */
#include "tool/run/recording.h"

#include <dwarf.h>
#include <string.h>
#include <sys/uio.h>

enum {
    RBX = 3,
    RBP = 6,
    RSP = 7,
    R12 = 12,
    R13,
    R14,
    R15,
    RIP = 16,
    CFA = REGISTERS,
    MAX_STEPS = 256
};
enum { LIVE_STACK_BYTES = 1 << 18, FRESH_NS = 5000000, MOST_FAILED_SEARCHES = 4 };

/* A register or the frame's address, plus an offset; perhaps what is stored there. */
struct formula {
    bool known, load;
    int base;
    int64_t offset;
};

/* The registers that a call must keep, and the return address. */
static const int restored[] = {RBX, RBP, R12, R13, R14, R15, RIP};

struct unwind_rule {
    struct formula cfa, registers[COUNT_OF(restored)];
};

static struct formula formula_of(const Dwarf_Op *ops, size_t count, bool load)
{
    struct formula formula = {.known = count > 0, .load = load, .base = CFA};
    for (const Dwarf_Op *op = ops; op < ops + count; op++) {
        if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31) {
            formula.base = op->atom - DW_OP_breg0;
            formula.offset = (int64_t)op->number;
        } else if (op->atom == DW_OP_bregx) {
            formula.base = (int)op->number;
            formula.offset = (int64_t)op->number2;
        } else if (op->atom == DW_OP_plus_uconst) {
            formula.offset += (int64_t)op->number;
        } else if (op->atom == DW_OP_deref && !load && op == ops + count - 1) {
            formula.load = true;
        } else if (op->atom != DW_OP_call_frame_cfa) {
            formula.known = false;
        }
    }
    formula.known &= formula.base >= 0 && formula.base <= CFA;
    return formula;
}

static const struct unwind_rule *rule_at(struct arena *arena, struct code code)
{
    void **slot = map_at(arena, &code.image->unwind_rules, code.address);
    if (*slot)
        return *slot;
    struct unwind_rule *rule = *slot = arena_new(arena, struct unwind_rule);
    Dwarf_Frame *frame;
    Dwarf_Op room[3], *ops;
    size_t count;
    if (!code.image->cfi || dwarf_cfi_addrframe(code.image->cfi, code.address, &frame) != 0)
        return rule;
    if (dwarf_frame_cfa(frame, &ops, &count) == 0)
        rule->cfa = formula_of(ops, count, false);
    if (!rule->cfa.known) /* the linker's stubs have an intricate way to say this */
        rule->cfa = (struct formula){.known = true, .base = RSP, .offset = 8};
    for (int i = 0; i < COUNT_OF(restored); i++)
        if (dwarf_frame_register(frame, restored[i], room, &ops, &count) == 0)
            rule->registers[i] = formula_of(ops, count, true);
    free(frame);
    return rule;
}

/* A part of a stack. */
struct stack_copy {
    uint64_t start, size;
    const unsigned char *bytes;
};

static bool evaluate(const struct formula *formula, const uint64_t *registers,
                     const struct stack_copy *stack, uint64_t *value)
{
    if (!formula->known)
        return false;
    uint64_t address = registers[formula->base] + formula->offset, inside = address - stack->start;
    if (!formula->load)
        *value = address;
    else if (inside < stack->size && stack->size - inside >= sizeof *value)
        memcpy(value, stack->bytes + inside, sizeof *value);
    else
        return false;
    return true;
}

static bool step(const struct unwind_rule *rule, uint64_t *registers,
                 const struct stack_copy *stack)
{
    if (!evaluate(&rule->cfa, registers, stack, &registers[CFA]))
        return false;
    uint64_t values[COUNT_OF(restored)];
    for (int i = 0; i < COUNT_OF(restored); i++) {
        values[i] = registers[restored[i]];
        if (!evaluate(&rule->registers[i], registers, stack, &values[i]) && restored[i] == RIP)
            return false;
    }
    for (int i = 0; i < COUNT_OF(restored); i++)
        registers[restored[i]] = values[i];
    registers[RSP] = registers[CFA];
    return true;
}

/* Hand-written code often has wrong frame information. What it leads to is seldom after a call. */
static bool follows_call(struct code code)
{
    enum { LONGEST = 7 };
    size_t size;
    const unsigned char *bytes = elf_bytes_at(code.image->elf, code.address + 1 - LONGEST, &size);
    if (!bytes || size < LONGEST)
        return false;
    bool found = bytes[LONGEST - 5] == 0xe8;
    for (int i = 0; i < LONGEST - 1; i++)
        found |= bytes[i] == 0xff && (bytes[i + 1] & 0x38) == 0x10;
    return found;
}

static bool among(const struct code *frames, int count, struct code code)
{
    for (int i = 0; i < count; i++)
        if (frames[i].image == code.image && frames[i].address == code.address)
            return true;
    return false;
}

struct walk {
    struct recording *recording;
    struct watched_process *process;
    uint64_t moment;
    struct stack_copy stack;
    struct code *frames;
    int depth;
    struct frame_registers *registers; /* of those frames; null if they are not wanted */
};

static void add_frame(struct walk *walk, struct code code, const uint64_t *registers)
{
    if (walk->registers) {
        walk->registers[walk->depth].known = true;
        memcpy(walk->registers[walk->depth].values, registers, sizeof walk->registers->values);
    }
    walk->frames[walk->depth++] = code;
}

/* Adds the callers of `code`. Returns whether it came to the program's own code and then to the
   thread's first frame. */
static bool walk_from(struct walk *walk, struct code code, uint64_t *registers)
{
    bool in_program = false;
    for (int steps = 0; code.image && walk->depth < MAX_FRAMES && steps < MAX_STEPS; steps++) {
        const struct unwind_rule *rule = rule_at(walk->recording->arena, code);
        in_program |= code.image == walk->process->image;
        if (!step(rule, registers, &walk->stack))
            return in_program && rule->cfa.known && !rule->registers[COUNT_OF(restored) - 1].known;
        code = process_locate(walk->recording, walk->process, registers[RIP] - 1, walk->moment);
        if (!code.image || !follows_call(code))
            break;
        if (!among(walk->frames, walk->depth, code)) /* recursion would make endless new stacks */
            add_frame(walk, code, registers);
    }
    return false;
}

/* Numerical kernels have huge frames and no frame information. A thread that was in one a moment
   ago is most likely still in the same call, so its live stack is searched for a return address in
   the library from which the whole stack unwinds. */
static bool search_live_stack(struct walk *walk, const struct sample *sample)
{
    static uint64_t words[LIVE_STACK_BYTES / sizeof(uint64_t)];
    uint64_t start = sample->registers[RSP] & -sizeof *words;
    ssize_t size = process_vm_readv(sample->tid, &(struct iovec){words, sizeof words}, 1,
                                    &(struct iovec){(void *)start, sizeof words}, 1, 0);
    walk->stack = (struct stack_copy){start, MAX(size, 0), (const unsigned char *)words};
    struct code leaf = walk->frames[0];
    uint64_t bias = sample->registers[RIP] - leaf.address;
    size_t file_size = 0;
    elf_rawfile(leaf.image->elf, &file_size);
    for (size_t i = 0; i < walk->stack.size / sizeof *words; i++) {
        struct code code = {leaf.image, words[i] - 1 - bias};
        if (code.address >= file_size || !follows_call(code))
            continue;
        uint64_t registers[REGISTERS + 1] = {[RSP] = start + (i + 1) * sizeof *words};
        walk->depth = 1;
        if (walk_from(walk, code, registers)) {
            /* Only the call into the library is sure: the frames below it may be left over. */
            int inside = 1;
            while (inside + 1 < walk->depth && walk->frames[inside + 1].image == leaf.image)
                inside++;
            walk->depth -= inside - 1;
            memmove(walk->frames + 1, walk->frames + inside, (walk->depth - 1) * sizeof code);
            return true;
        }
    }
    walk->depth = 1;
    return false;
}

int unwind(struct recording *recording, struct watched_thread *thread, const struct sample *sample,
           struct code frames[MAX_FRAMES], struct frame_registers of_frames[MAX_FRAMES])
{
    struct stack_copy stack = {sample->registers[RSP], MIN(sample->stack_size, STACK_BYTES),
                               sample->stack};
    struct walk walk = {recording, thread->process, sample->moment, stack, frames, 0, of_frames};
    uint64_t registers[REGISTERS + 1] = {0};
    memcpy(registers, sample->registers, sizeof sample->registers);
    add_frame(&walk, process_locate(recording, thread->process, registers[RIP], sample->moment),
              registers);
    walk_from(&walk, frames[0], registers);

    struct image *leaf = frames[0].image;
    bool lost = leaf && leaf != thread->process->image;
    for (int i = 1; i < walk.depth; i++)
        lost &= frames[i].image == leaf;
    if (lost && sample->moment + FRESH_NS > recording->now &&
        thread->searched_at != recording->polls && thread->failed_searches < MOST_FAILED_SEARCHES) {
        thread->searched_at = recording->polls;
        walk.registers = NULL;
        for (int i = 1; i < MAX_FRAMES; i++)
            of_frames[i].known = false;
        thread->failed_searches =
            search_live_stack(&walk, sample) ? 0 : thread->failed_searches + 1;
    }
    return walk.depth;
}
