/* Unwinds a copy of the top of a stack. libdw interprets the call frame information once for each
   address; the result is kept in a form so plain that a frame then costs a few additions. */
#include "tool/run/recording.h"

#include <dwarf.h>
#include <string.h>

enum { RBX = 3, RBP = 6, RSP = 7, RIP = 16, CFA = REGISTERS, MAX_STEPS = 256 };

/* A register or the frame's address, plus an offset; perhaps what is stored there. */
struct formula {
    bool known, load;
    int base;
    int64_t offset;
};

/* The registers from which compilers compute a frame's address, and the return address. */
static const int restored[] = {RBX, RBP, RIP};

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

static bool evaluate(const struct formula *formula, const uint64_t *registers,
                     const struct sample *sample, uint64_t *value)
{
    if (!formula->known)
        return false;
    uint64_t address = registers[formula->base] + formula->offset;
    uint64_t inside = address - sample->registers[RSP], size = MIN(sample->stack_size, STACK_BYTES);
    if (!formula->load)
        *value = address;
    else if (inside < size && size - inside >= sizeof *value)
        memcpy(value, sample->stack + inside, sizeof *value);
    else
        return false;
    return true;
}

static bool step(const struct unwind_rule *rule, uint64_t *registers, const struct sample *sample)
{
    if (!evaluate(&rule->cfa, registers, sample, &registers[CFA]))
        return false;
    uint64_t values[COUNT_OF(restored)];
    for (int i = 0; i < COUNT_OF(restored); i++) {
        values[i] = registers[restored[i]];
        if (!evaluate(&rule->registers[i], registers, sample, &values[i]) && restored[i] == RIP)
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

int unwind(struct recording *recording, struct watched_process *process,
           const struct sample *sample, struct code frames[MAX_FRAMES])
{
    uint64_t registers[REGISTERS + 1] = {0};
    memcpy(registers, sample->registers, sizeof sample->registers);
    struct code code = process_locate(recording, process, registers[RIP], sample->moment);
    int depth = 0;
    frames[depth++] = code;
    for (int steps = 0; code.image && depth < MAX_FRAMES && steps < MAX_STEPS; steps++) {
        if (!step(rule_at(recording->arena, code), registers, sample))
            break;
        code = process_locate(recording, process, registers[RIP] - 1, sample->moment);
        if (!code.image || !follows_call(code))
            break;
        if (!among(frames, depth, code)) /* recursion would make endless distinct stacks */
            frames[depth++] = code;
    }
    return depth;
}
