/* One iteration is run on sums instead of numbers. A location that comes round as itself plus
   something fixed is a counter. A sample may land anywhere in the iteration, so a sum is of use
   only if its locations never hold anything else; it is then off by at most one step. */
#include "tool/run/code/induction.h"

#include <stdlib.h>

enum { SLOTS = 64, PLACES = GENERAL_REGISTERS + SLOTS, MOST_BLOCKS = 1000, MOST_STREAMS = 128 };

/* What each register, and each location in memory that the loop stores to, holds. */
struct state {
    struct form places[PLACES];
    struct form compared; /* the difference that last set the flags */
    bool narrow;
};

struct walk {
    struct arena *arena, *scratch;
    const struct flow_loop *loop;
    unsigned written; /* registers */
    int count;        /* of places */
    struct location locations[PLACES];
    bool unsteady[PLACES], overflowed;
    struct map states;  /* at the end of each block */
    struct state round; /* at the jumps back */
    bool came_round;
    LIST(struct access_seen) accesses;
};

struct access_seen {
    uint64_t instruction;
    struct stream stream;
};

static const struct form unknown = {0};

static bool same_location(struct location a, struct location b)
{
    return a.base == b.base && a.offset == b.offset && !a.size == !b.size;
}

static struct form constant(int64_t number)
{
    return (struct form){.known = true, .constant = number};
}

static struct form alone(struct location location)
{
    return (struct form){.known = true, .count = 1, .terms = {{location, 1}}};
}

/* a + factor * b */
static struct form add(struct form a, const struct form *b, int64_t factor)
{
    if (!a.known || !b->known || llabs(factor) > INT32_MAX)
        return unknown;
    a.constant = (int64_t)((uint64_t)a.constant + (uint64_t)factor * (uint64_t)b->constant);
    for (int i = 0; i < b->count; i++) {
        int at = 0;
        while (at < a.count && !same_location(a.terms[at].location, b->terms[i].location))
            at++;
        int64_t sum = (at < a.count ? a.terms[at].factor : 0) + factor * b->terms[i].factor;
        if (at == FORM_TERMS || llabs(sum) > INT32_MAX)
            return unknown;
        a.count += at == a.count;
        a.terms[at].location = b->terms[i].location;
        a.terms[at].factor = (int32_t)sum;
        if (!sum)
            a.terms[at] = a.terms[--a.count];
    }
    return a;
}

static bool is_zero(struct form form)
{
    return form.known && !form.count && !form.constant;
}

/* Whether the operand lies at a fixed place throughout the loop. */
static bool fixed_location(const struct walk *walk, const struct instruction *at,
                           const ZydisDecodedOperand *operand, struct location *location)
{
    int64_t offset = operand->mem.disp.value;
    int base = register_number(operand->mem.base);
    if (operand->mem.base == ZYDIS_REGISTER_RIP || !operand->mem.base) {
        base = operand->mem.base ? SAMPLED_IP : NO_REGISTER;
        offset += (int64_t)(at->address + at->code.length);
    }
    *location = (struct location){(int8_t)base, operand->size / 8, (int32_t)offset};
    return base != NO_REGISTER && !operand->mem.index && !(walk->written >> base & 1) &&
           operand->mem.segment != ZYDIS_REGISTER_FS && offset == location->offset &&
           location->size;
}

static int place_of(const struct walk *walk, struct location location)
{
    if (!location.size)
        return location.base;
    for (int i = GENERAL_REGISTERS; i < walk->count; i++)
        if (same_location(walk->locations[i], location))
            return i;
    return -1;
}

/* A call changes only its result: the compiler keeps nothing in a register that it would lose. */
static unsigned clobbered(const struct instruction *at)
{
    return at->code.meta.category == ZYDIS_CATEGORY_CALL ? register_bit(ZYDIS_REGISTER_RAX)
                                                         : registers_written(at);
}

static int stored_place(const struct walk *walk, const struct instruction *at)
{
    const ZydisDecodedOperand *target = memory_operand(at, ZYDIS_OPERAND_ACTION_MASK_WRITE);
    struct location location;
    return target && fixed_location(walk, at, target, &location) ? place_of(walk, location) : -1;
}

static void find_places(struct walk *walk)
{
    const struct flow_loop *loop = walk->loop;
    for (walk->count = 0; walk->count < GENERAL_REGISTERS; walk->count++)
        walk->locations[walk->count].base = (int8_t)walk->count;
    list_each (block, loop->blocks)
        for_each_instruction(at, loop->image, *block) walk->written |= clobbered(&at);
    list_each (block, loop->blocks)
        for_each_instruction(at, loop->image, *block)
        {
            const ZydisDecodedOperand *target =
                memory_operand(&at, ZYDIS_OPERAND_ACTION_MASK_WRITE);
            struct location location;
            bool of_vector = at.code.operand_count_visible > 1 &&
                             at.operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
                             !register_bit(at.operands[1].reg.value);
            if (!target || of_vector || !fixed_location(walk, &at, target, &location) ||
                place_of(walk, location) >= 0)
                continue;
            walk->overflowed |= walk->count == PLACES;
            if (walk->count < PLACES)
                walk->locations[walk->count++] = location;
        }
}

static struct form address_of(const struct state *state, const struct instruction *at,
                              const ZydisDecodedOperand *operand)
{
    struct form sum = constant(operand->mem.disp.value);
    int base = register_number(operand->mem.base), index = register_number(operand->mem.index);
    if (operand->mem.base == ZYDIS_REGISTER_RIP) {
        sum.constant += (int64_t)(at->address + at->code.length);
        const struct form bias = alone((struct location){.base = SAMPLED_IP});
        return add(sum, &bias, 1);
    }
    if (base != NO_REGISTER)
        sum = add(sum, &state->places[base], 1);
    if (operand->mem.index)
        sum = add(sum, index == NO_REGISTER ? &unknown : &state->places[index], operand->mem.scale);
    return sum;
}

static struct form value_of(const struct walk *walk, const struct state *state,
                            const struct instruction *at, int number)
{
    const ZydisDecodedOperand *operand = &at->operands[number];
    struct location location;
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return constant(operand->imm.value.s);
    if (operand->size < 32)
        return unknown;
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
        return register_bit(operand->reg.value) ? state->places[register_number(operand->reg.value)]
                                                : unknown;
    if (!fixed_location(walk, at, operand, &location))
        return unknown;
    int place = place_of(walk, location);
    return place >= 0 ? state->places[place] : walk->overflowed ? unknown : alone(location);
}

static struct form product(const struct form *a, const struct form *b)
{
    return !b->known || (a->count && b->count) ? unknown
           : b->count ? add(a->known ? constant(0) : unknown, b, a->constant)
                      : add(constant(0), a, b->constant);
}

static bool names_one_register_twice(const struct instruction *at)
{
    return at->operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
           at->operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
           at->operands[0].reg.value == at->operands[1].reg.value;
}

static struct form result_of(const struct walk *walk, const struct state *state,
                             const struct instruction *at)
{
    int count = at->code.operand_count_visible;
    const struct form one = constant(1);
    struct form a = count > 0 ? value_of(walk, state, at, 0) : unknown;
    struct form b = count > 1 ? value_of(walk, state, at, 1) : unknown;
    switch (at->code.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVSXD:
        return b;
    case ZYDIS_MNEMONIC_CDQE:
        return state->places[0];
    case ZYDIS_MNEMONIC_LEA:
        return address_of(state, at, &at->operands[1]);
    case ZYDIS_MNEMONIC_ADD:
        return add(a, &b, 1);
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_CMP:
        return add(a, &b, -1);
    case ZYDIS_MNEMONIC_INC:
        return add(a, &one, 1);
    case ZYDIS_MNEMONIC_DEC:
        return add(a, &one, -1);
    case ZYDIS_MNEMONIC_NEG:
        return add(constant(0), &a, -1);
    case ZYDIS_MNEMONIC_SHL:
        return b.known && !b.count && b.constant >= 0 && b.constant < 31
                   ? add(constant(0), &a, 1 << b.constant)
                   : unknown;
    case ZYDIS_MNEMONIC_IMUL:
        a = count > 2 ? value_of(walk, state, at, 2) : a;
        return product(&a, &b);
    case ZYDIS_MNEMONIC_XOR:
        return names_one_register_twice(at) ? constant(0) : unknown;
    case ZYDIS_MNEMONIC_TEST:
        return names_one_register_twice(at) ? a : unknown;
    default:
        return unknown;
    }
}

static void set_place(struct walk *walk, struct state *state, int place, struct form form)
{
    bool is_itself = false;
    for (int i = 0; form.known && i < form.count; i++)
        is_itself |= same_location(form.terms[i].location, walk->locations[place]) &&
                     form.terms[i].factor == 1;
    walk->unsteady[place] |= !is_itself;
    state->places[place] = form;
}

static void execute(struct walk *walk, struct state *state, const struct instruction *at,
                    bool in_inner_loop)
{
    const unsigned touches = ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_MASK_WRITE;
    const ZydisDecodedOperand *memory = memory_operand(at, touches);
    if (memory && !in_inner_loop)
        list_push(
            walk->scratch, walk->accesses,
            (struct access_seen){at->address,
                                 {address_of(state, at, memory), .size = memory->size / 8,
                                  .writes = memory->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE}});
    struct form result = in_inner_loop ? unknown : result_of(walk, state, at);
    if (at->code.cpu_flags && (at->code.cpu_flags->modified & ZYDIS_CPUFLAG_ZF)) {
        state->compared = result;
        state->narrow = at->code.operand_width < 64;
    }
    for (unsigned left = clobbered(at); left; left &= left - 1)
        set_place(walk, state, __builtin_ctz(left), result);
    int stored = stored_place(walk, at);
    if (stored >= 0)
        set_place(walk, state, stored, result);
}

static void merge(const struct walk *walk, struct state *into, const struct state *other)
{
    for (int i = 0; i < walk->count; i++)
        if (!is_zero(add(into->places[i], &other->places[i], -1)))
            into->places[i] = unknown;
    into->compared = unknown;
}

static void run_block(struct walk *walk, const struct code_block *block)
{
    const struct flow_loop *loop = walk->loop;
    const struct code_block *header = loop->blocks.items[0];
    struct state *state = arena_new(walk->scratch, struct state);
    bool first = true;
    for (int i = 0; block == header && i < walk->count; i++)
        state->places[i] = alone(walk->locations[i]);
    list_each (from, block->predecessors) {
        const struct state *before =
            block == header ? NULL : map_get(&walk->states, (*from)->start);
        if (before && first)
            *state = *before;
        else if (before)
            merge(walk, state, before);
        first &= !before;
    }
    /* Wherever an inner loop is left, all of it may have run. */
    bool is_inner = block->loop != loop;
    if (is_inner && block->loop->parent == loop && block->loop->blocks.items[0] == block)
        list_each (inner, block->loop->blocks)
            for_each_instruction(at, loop->image, *inner) execute(walk, state, &at, true);
    if (!is_inner)
        for_each_instruction(at, loop->image, block) execute(walk, state, &at, false);
    *map_at(walk->scratch, &walk->states, block->start) = state;
    list_each (next, block->successors)
        if (*next == header && walk->came_round) {
            merge(walk, &walk->round, state);
        } else if (*next == header) {
            walk->round = *state;
            walk->came_round = true;
        }
}

static struct form growth_of(const struct walk *walk, struct location location)
{
    int place = location.base == SAMPLED_IP && !location.size ? -1 : place_of(walk, location);
    const struct form start = alone(location);
    return place < 0 ? constant(0) : add(walk->round.places[place], &start, -1);
}

static struct form step_of(const struct walk *walk, const struct form *form)
{
    struct form step = form->known ? constant(0) : unknown;
    for (int i = 0; i < form->count; i++) {
        struct form growth = growth_of(walk, form->terms[i].location);
        step = add(step, &growth, form->terms[i].factor);
    }
    for (int i = 0; step.known && i < step.count; i++)
        if (!is_zero(growth_of(walk, step.terms[i].location)))
            return unknown;
    return step;
}

/* The form, if a sample can be trusted for it. */
static struct form steady(const struct walk *walk, struct form form)
{
    for (int i = 0; form.known && i < form.count; i++) {
        struct location location = form.terms[i].location;
        int place = location.base == SAMPLED_IP && !location.size ? -1 : place_of(walk, location);
        if (place >= 0 && walk->unsteady[place])
            return unknown;
    }
    return form;
}

static void find_count(const struct walk *walk, struct induction *induction)
{
    list_each (block, walk->loop->blocks)
        list_each (next, (*block)->successors) {
            if (flow_contains(walk->loop, *next))
                continue;
            const struct state *state = map_get(&walk->states, (*block)->start);
            struct form step = step_of(walk, &state->compared);
            bool counts = step.known && !is_zero(step);
            induction->leaves_early |= !counts;
            if (!induction->margin.known && (counts || !induction->step.known))
                induction->test = *block;
            if (counts && !induction->margin.known) {
                induction->step = step;
                induction->margin =
                    steady(walk, steady(walk, step).known ? state->compared : unknown);
                induction->narrow = state->narrow;
            }
        }
}

/* The margin with each counter as the block before the loop sets it. */
static struct form first_margin(const struct walk *walk, const struct form *margin)
{
    const struct flow_loop *loop = walk->loop;
    const struct code_block *before = NULL;
    list_each (from, loop->blocks.items[0]->predecessors)
        if ((*from)->order && !flow_contains(loop, *from)) {
            if (before)
                return unknown;
            before = *from;
        }
    if (!before || !margin->known)
        return unknown;
    struct walk *entry = arena_new(walk->scratch, struct walk);
    struct state *state = arena_new(walk->scratch, struct state);
    *entry = *walk;
    entry->accesses = (__typeof__(entry->accesses)){0};
    for (int i = 0; i < walk->count; i++)
        state->places[i] = alone(walk->locations[i]);
    for_each_instruction(at, loop->image, before) execute(entry, state, &at, false);
    struct form first = constant(margin->constant);
    for (int i = 0; i < margin->count; i++) {
        struct location location = margin->terms[i].location;
        bool moves = !is_zero(growth_of(walk, location));
        struct form start = moves ? state->places[place_of(walk, location)] : alone(location);
        for (int j = 0; moves && start.known && j < start.count; j++) {
            struct location part = start.terms[j].location;
            const struct form itself = alone(part);
            bool kept = part.base == SAMPLED_IP ||
                        (!part.size && is_zero(add(state->places[part.base], &itself, -1)));
            start.known = kept && is_zero(growth_of(walk, part));
        }
        first = add(first, &start, margin->terms[i].factor);
    }
    return steady(walk, first);
}

static void find_streams(const struct walk *walk, struct induction *induction)
{
    list_each (access, walk->accesses) {
        struct stream stream = access->stream;
        stream.step = step_of(walk, &stream.address);
        if (!stream.step.known)
            list_push(walk->arena, induction->gathers, access->instruction);
        stream.step = steady(walk, stream.step);
        stream.address = steady(walk, stream.address);
        if (stream.step.known && !is_zero(stream.step) && induction->streams.count < MOST_STREAMS)
            list_push(walk->arena, induction->streams, stream);
    }
}

struct induction loop_induction(struct arena *arena, const struct flow_loop *loop)
{
    struct induction induction = {.test = list_last(loop->blocks)};
    if (loop->blocks.count > MOST_BLOCKS)
        return induction;
    struct arena *scratch = arena_create();
    struct walk *walk = arena_new(scratch, struct walk);
    *walk = (struct walk){arena, scratch, .loop = loop};
    find_places(walk);
    list_each (block, loop->blocks)
        run_block(walk, *block);
    find_count(walk, &induction);
    induction.first_margin = first_margin(walk, &induction.margin);
    find_streams(walk, &induction);
    arena_destroy(scratch);
    return induction;
}

bool form_value(const struct form *form, const struct state_reader *reader, int64_t *value)
{
    uint64_t sum = form->constant;
    for (int i = 0; form->known && i < form->count; i++) {
        struct location location = form->terms[i].location;
        uint64_t held =
            location.base == SAMPLED_IP ? reader->bias : reader->registers[location.base];
        uint64_t address = held + location.offset;
        if (location.size && !reader->read(reader, address, &held, location.size == 4 ? 4 : 8))
            return false;
        sum += (location.size == 4 ? (uint64_t)(int32_t)held : held) * form->terms[i].factor;
    }
    *value = (int64_t)sum;
    return form->known;
}
