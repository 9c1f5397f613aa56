#include "tool/run/code/shape.h"

#include <fnmatch.h>
#include <math.h>

enum kind {
    KIND_OTHER,
    KIND_ADD,
    KIND_MULTIPLY,
    KIND_DIVIDE,
    KIND_INTEGER_DIVIDE,
    KIND_PACKED,
    KIND_MOVE
};

/* Latencies in cycles, which differ little among current processors. That of a floating-point
   addition does, so the machine's own is used. */
static const struct class
{
    const char *mnemonics;
    enum kind kind;
    int cycles;
} classes[] = {
    {"?(v)@(add|sub|hadd|addsub)[sp][sd]", KIND_ADD, 0},
    {"@(fadd|fsub)*", KIND_ADD, 0},
    {"?(v)@(min|max|cmp|comi|ucomi|round)[sp][sd]", KIND_MULTIPLY, 2},
    {"@(?(v)mul[sp][sd]|vf?(n)m@(add|sub)*|fmul*|?(v)cvt*)", KIND_MULTIPLY, 4},
    {"@(?(v)@(div|sqrt)[sp][sd]|fdiv*|fsqrt)", KIND_DIVIDE, 14},
    {"?(i)div", KIND_INTEGER_DIVIDE, 14},
    {"?(v)p@(add|sub|mul|madd|min|max|abs|avg|cmp)*", KIND_PACKED, 1},
    {"?(i)mul", KIND_OTHER, 3},
    {"@(mov|?(v)mov@(ap[sd]|dq[au]*))", KIND_MOVE, 0},
    {"*", KIND_OTHER, 1},
};

enum { LOAD_CYCLES = 5, FLAGS = GENERAL_REGISTERS, FIRST_VECTOR, TRACKED = FIRST_VECTOR + 32 };
enum { NOMINAL_ADD_CYCLES = 3, ENOUGH_SAMPLES = 20 };

static const struct class *class_of(const struct instruction *at)
{
    static const struct class *known[ZYDIS_MNEMONIC_MAX_VALUE + 1];
    const struct class **class = &known[at->code.mnemonic];
    for (const struct class *row = classes; !*class; row++)
        if (fnmatch(row->mnemonics, ZydisMnemonicGetString(at->code.mnemonic), FNM_EXTMATCH) == 0)
            *class = row;
    return *class;
}

static double gathered_elements(const struct instruction *at, const struct induction *induction)
{
    for (int i = 0; i < at->code.operand_count_visible; i++)
        if (at->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY &&
            at->operands[i].mem.type == ZYDIS_MEMOP_TYPE_VSIB)
            return fmax(at->operands[0].element_count, 1);
    list_each (gather, induction->gathers)
        if (*gather == at->address)
            return 1;
    return 0;
}

static void count_block(const struct flow_loop *loop, const struct induction *induction,
                        const struct code_block *block, double weight, struct instruction_mix *mix)
{
    for_each_instruction(at, loop->image, block)
    {
        enum kind kind = class_of(&at)->kind;
        mix->instructions += weight * (at.code.mnemonic != ZYDIS_MNEMONIC_NOP);
        mix->loads += weight * (memory_operand(&at, ZYDIS_OPERAND_ACTION_MASK_READ) != NULL);
        mix->stores += weight * (memory_operand(&at, ZYDIS_OPERAND_ACTION_MASK_WRITE) != NULL);
        mix->arithmetic += weight * (kind == KIND_ADD || kind == KIND_MULTIPLY);
        mix->divisions += weight * (kind == KIND_DIVIDE);
        mix->integer_divisions += weight * (kind == KIND_INTEGER_DIVIDE);
        mix->gathers += weight * gathered_elements(&at, induction);
        mix->calls += weight * (at.code.meta.category == ZYDIS_CATEGORY_CALL);
    }
    mix->branches +=
        weight * (block->successors.count > 1 && flow_contains(loop, block->successors.items[0]) &&
                  flow_contains(loop, block->successors.items[1]));
}

/* A block under a condition is taken to run as often as its samples for each instruction suggest,
   beside those of the whole loop. */
struct instruction_mix loop_warm_mix(const struct flow_loop *loop,
                                     const struct induction *induction)
{
    struct instruction_mix mix = {0};
    double samples = 0, bytes = 0;
    list_each (block, loop->blocks)
        if ((*block)->loop == loop && (*block)->samples) {
            samples += (*block)->samples;
            bytes += (double)((*block)->end - (*block)->start);
        }
    list_each (slot, loop->blocks) {
        const struct code_block *block = *slot;
        double density = block->samples / (double)(block->end - block->start);
        if (block->loop == loop)
            count_block(loop, induction, block,
                        samples < ENOUGH_SAMPLES || flow_always_runs(loop, block)
                            ? 1
                            : fmin(1, density / (samples / bytes)),
                        &mix);
    }
    return mix;
}

/* When a register's value is ready. */
struct delay {
    double adds, cycles, loads;
};

static double length_of(struct delay delay)
{
    return NOMINAL_ADD_CYCLES * delay.adds + delay.cycles;
}

static struct delay later(struct delay a, struct delay b)
{
    return length_of(b) > length_of(a) ? b : a;
}

static int tracked(ZydisRegister name)
{
    ZydisRegisterClass class = ZydisRegisterGetClass(name);
    if (class == ZYDIS_REGCLASS_XMM || class == ZYDIS_REGCLASS_YMM || class == ZYDIS_REGCLASS_ZMM)
        return FIRST_VECTOR + ZydisRegisterGetId(name) % 32;
    if (name == ZYDIS_REGISTER_RSP)
        return NO_REGISTER;
    return class == ZYDIS_REGCLASS_FLAGS ? FLAGS : register_number(name);
}

static bool clears_register(const struct instruction *at)
{
    const ZydisDecodedOperand *last = &at->operands[at->code.operand_count_visible - 1];
    return at->code.operand_count_visible > 1 &&
           (at->code.meta.category == ZYDIS_CATEGORY_LOGICAL ||
            at->code.meta.category == ZYDIS_CATEGORY_LOGICAL_FP) &&
           at->code.mnemonic != ZYDIS_MNEMONIC_TEST && last->type == ZYDIS_OPERAND_TYPE_REGISTER &&
           last[-1].type == ZYDIS_OPERAND_TYPE_REGISTER && last->reg.value == last[-1].reg.value;
}

static void schedule(const struct instruction *at, struct delay ready[TRACKED])
{
    struct delay start = {0};
    for (const ZydisDecodedOperand *operand = at->operands;
         operand < at->operands + at->code.operand_count && !clears_register(at); operand++) {
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER && tracked(operand->reg.value) >= 0 &&
            (operand->actions & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE)))
            start = later(start, ready[tracked(operand->reg.value)]);
        if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY)
            continue;
        const int parts[] = {tracked(operand->mem.base), tracked(operand->mem.index)};
        for (int i = 0; i < COUNT_OF(parts); i++) {
            struct delay loaded = parts[i] >= 0 ? ready[parts[i]] : (struct delay){0};
            loaded.loads += operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN;
            loaded.cycles += operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN ? LOAD_CYCLES : 0;
            start = later(start, loaded);
        }
    }
    start.adds += class_of(at)->kind == KIND_ADD;
    start.cycles += class_of(at)->cycles;
    for (const ZydisDecodedOperand *operand = at->operands;
         operand < at->operands + at->code.operand_count; operand++)
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER && tracked(operand->reg.value) >= 0 &&
            (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            ready[tracked(operand->reg.value)] = start;
}

/* After some iterations the longest chain has overtaken all else, and grows alike in each. */
static void find_chain(const struct flow_loop *loop, struct loop_shape *shape)
{
    enum { ROUNDS = 12, MOST_INSTRUCTIONS = 128 }; /* in a longer loop, no chain matters much */
    static struct instruction code[MOST_INSTRUCTIONS];
    int count = 0;
    list_each (block, loop->blocks)
        if (flow_always_runs(loop, *block) || (*block)->samples)
            for_each_instruction(at, loop->image, *block)
            {
                if (count == MOST_INSTRUCTIONS)
                    return;
                code[count++] = at;
            }
    struct delay ready[TRACKED] = {0}, before[TRACKED];
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < TRACKED; i++)
            before[i] = ready[i];
        for (int i = 0; i < count; i++)
            schedule(&code[i], ready);
    }
    struct delay chain = {0};
    for (int i = 0; i < TRACKED; i++)
        if (ready[i].adds >= before[i].adds && ready[i].cycles >= before[i].cycles)
            chain = later(chain, (struct delay){ready[i].adds - before[i].adds,
                                                ready[i].cycles - before[i].cycles,
                                                ready[i].loads - before[i].loads});
    shape->chain_adds = chain.adds;
    shape->chain_cycles = chain.cycles;
    shape->chases = chain.loads > 0;
}

static bool is_scalar(const struct instruction *at)
{
    return fnmatch("*s[sdi]", ZydisMnemonicGetString(at->code.mnemonic), 0) == 0;
}

/* A loop that only moves vectors does not show the size of its elements. */
static void find_lanes(const struct flow_loop *loop, const struct induction *induction,
                       struct loop_shape *shape)
{
    double narrowest = HUGE_VAL, widest_stream = 0;
    list_each (block, loop->blocks)
        for_each_instruction(at, loop->image, *block)
        {
            const ZydisDecodedOperand *result = at.operands;
            enum kind kind = class_of(&at)->kind;
            if ((*block)->loop != loop || kind == KIND_OTHER || kind == KIND_MOVE ||
                result->type != ZYDIS_OPERAND_TYPE_REGISTER || result->element_size < 8)
                continue;
            narrowest = fmin(narrowest, result->element_size / 8.0);
            if (result->size >= 128 && (kind == KIND_PACKED || !is_scalar(&at)))
                shape->vector_bytes = fmax(shape->vector_bytes, result->size / 8.0);
        }
    list_each (stream, induction->streams)
        widest_stream = fmax(widest_stream, stream->size);
    double width = fmax(shape->vector_bytes, widest_stream >= 16 ? widest_stream : 0);
    shape->lanes = width == 0 ? 1 : width / narrowest;
    /* A sum in order may take each term straight from memory, and then has no vector at all. */
    const struct stream *first = induction->streams.items;
    if (width == 0 && shape->chain_adds > 1 && first && !first->step.count &&
        (double)first->step.constant == shape->chain_adds * first->size)
        shape->lanes = shape->chain_adds;
}

/* As for an error, or to set errno. Vector code does not have it. */
static bool is_rare_call(const struct flow_loop *loop, const struct code_block *block)
{
    if (block->samples || flow_always_runs(loop, block))
        return false;
    for_each_instruction(at, loop->image,
                         block) if (at.code.meta.category == ZYDIS_CATEGORY_CALL) return true;
    return false;
}

struct loop_shape loop_shape(const struct flow_loop *loop, const struct induction *induction)
{
    struct loop_shape shape = {0};
    list_each (block, loop->blocks)
        if ((*block)->loop == loop && !is_rare_call(loop, *block))
            count_block(loop, induction, *block, 1, &shape.all);
    if (loop->innermost)
        find_chain(loop, &shape);
    find_lanes(loop, induction, &shape);
    return shape;
}
