/* Loops are the natural ones of the dominator tree. The cold part of a function is a function of
   its own here, so the rare paths through it are missing. */
#include "tool/run/code/flow.h"

#include "model/record.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FUNCTION = 1 << 19, MOST_LOOP_BLOCKS = 1 << 20 };

struct code_function {
    uint64_t start, end;
    bool decoded;
    LIST(struct code_block) blocks; /* by address */
};

struct code_functions {
    LIST(struct code_function) list; /* by address */
};

static int by_start(const void *left, const void *right)
{
    const struct code_function *a = left, *b = right;
    return COMPARE(a->start, b->start);
}

static struct code_functions *list_functions(struct arena *arena, Elf *elf)
{
    struct code_functions *functions = arena_new(arena, struct code_functions);
    Elf_Data *symbols = NULL;
    bool has_records = false;
    size_t names;
    GElf_Shdr header;
    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return functions;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        has_records |= name && strcmp(name, RECORD_SECTION) == 0;
        symbols = name && header.sh_type == SHT_SYMTAB ? elf_getdata(section, NULL) : symbols;
    }
    GElf_Sym symbol;
    for (int i = 0; has_records && symbols && gelf_getsym(symbols, i, &symbol); i++)
        if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size &&
            symbol.st_size <= LARGEST_FUNCTION)
            list_push(
                arena, functions->list,
                (struct code_function){symbol.st_value, .end = symbol.st_value + symbol.st_size});
    list_sort(functions->list, by_start);
    return functions;
}

static int function_against(const void *key, const void *item)
{
    const struct code_function *function = item;
    uint64_t address = *(const uint64_t *)key;
    return (address >= function->end) - (address < function->start);
}

static int block_against(const void *key, const void *item)
{
    const struct code_block *block = item;
    uint64_t address = *(const uint64_t *)key;
    return (address >= block->end) - (address < block->start);
}

static struct code_block *block_at(const struct code_function *function, uint64_t address)
{
    return function->blocks.count
               ? bsearch(&address, function->blocks.items, function->blocks.count,
                         sizeof(struct code_block), block_against)
               : NULL;
}

static bool falls_through(const struct instruction *instruction)
{
    ZydisInstructionCategory category = instruction->code.meta.category;
    return category != ZYDIS_CATEGORY_UNCOND_BR && category != ZYDIS_CATEGORY_RET &&
           instruction->code.mnemonic != ZYDIS_MNEMONIC_UD2;
}

/* Every call is taken to return. For one that does not, the false edge at worst hides a loop. */
static void cut_blocks(struct arena *arena, const struct image *image,
                       struct code_function *function)
{
    enum { INSTRUCTION = 1, LEADER = 2 };
    size_t size = function->end - function->start;
    unsigned char *marks = arena_alloc(arena, size + ZYDIS_MAX_INSTRUCTION_LENGTH + 1);
    marks[0] = LEADER;
    for_each_instruction(at, image, function)
    {
        uint64_t offset = at.address - function->start, target = jump_target(&at) - function->start;
        marks[offset] |= INSTRUCTION;
        if (target < size)
            marks[target] |= LEADER;
        if (jump_target(&at) || !falls_through(&at))
            marks[offset + at.code.length] |= LEADER;
    }
    for (size_t offset = 0; offset < size; offset++) {
        uint64_t address = function->start + offset;
        if (marks[offset] == (INSTRUCTION | LEADER))
            list_push(arena, function->blocks, (struct code_block){.start = address});
        if (!function->blocks.count)
            return;
        if (marks[offset] & INSTRUCTION)
            list_last(function->blocks).last = address;
        list_last(function->blocks).end = address + 1;
    }
}

static void link_blocks(struct arena *arena, struct code_block *from, struct code_block *to)
{
    if (to) {
        list_push(arena, from->successors, to);
        list_push(arena, to->predecessors, from);
    }
}

static bool is_padding(const struct image *image, const struct code_block *block)
{
    for_each_instruction(at, image, block) if (at.code.mnemonic != ZYDIS_MNEMONIC_NOP) return false;
    return true;
}

/* What nothing leads to is a case of the last jump through a table before it. */
static void connect_blocks(struct arena *arena, const struct image *image,
                           struct code_function *function)
{
    struct code_block **tables = arena_array(arena, struct code_block *, function->blocks.count);
    struct code_block *table = NULL;
    list_each (block, function->blocks) {
        struct instruction last;
        tables[block - function->blocks.items] = table;
        if (!instruction_decode(image, block->last, &last))
            continue;
        link_blocks(arena, block, block_at(function, jump_target(&last)));
        if (falls_through(&last))
            link_blocks(arena, block, block_at(function, block->end));
        else if (last.code.meta.category == ZYDIS_CATEGORY_UNCOND_BR && !jump_target(&last))
            table = block;
    }
    list_each (block, function->blocks) {
        table = tables[block - function->blocks.items];
        bool follows_padding = block->successors.count == 1 &&
                               block->successors.items[0]->predecessors.count > 1 && table &&
                               is_padding(image, block);
        if (table && !block->predecessors.count && !follows_padding)
            link_blocks(arena, table, block);
    }
}

static code_block_list reverse_postorder(struct arena *arena, struct code_function *function)
{
    struct visit {
        struct code_block *block;
        int next;
    };
    LIST(struct visit) path = {0};
    code_block_list finished = {0}, order = {0};
    list_push(arena, path, (struct visit){function->blocks.items, 0});
    function->blocks.items->order = 1;
    while (path.count) {
        struct visit *visit = &list_last(path);
        if (visit->next == visit->block->successors.count) {
            list_push(arena, finished, visit->block);
            path.count--;
            continue;
        }
        struct code_block *next = visit->block->successors.items[visit->next++];
        if (!next->order) {
            next->order = 1;
            list_push(arena, path, (struct visit){next, 0});
        }
    }
    for (int i = finished.count - 1; i >= 0; i--) {
        list_push(arena, order, finished.items[i]);
        finished.items[i]->order = order.count;
    }
    return order;
}

static struct code_block *common_dominator(struct code_block *a, struct code_block *b)
{
    while (a != b)
        if (a->order > b->order)
            a = a->dominator;
        else
            b = b->dominator;
    return a;
}

/* One pass is exact unless some cycle has two entries. */
static void find_dominators(const code_block_list *order)
{
    list_each (block, *order)
        list_each (from, (*block)->predecessors)
            if ((*from)->order && (*from)->order < (*block)->order)
                (*block)->dominator =
                    (*block)->dominator ? common_dominator((*block)->dominator, *from) : *from;
}

static int by_order(const void *left, const void *right)
{
    return (*(struct code_block *const *)left)->order - (*(struct code_block *const *)right)->order;
}

static void add_block(struct arena *arena, struct flow_loop *loop, struct code_block *block)
{
    if (block->order >= loop->blocks.items[0]->order && block->loop != loop) {
        block->loop = loop;
        list_push(arena, loop->blocks, block);
    }
}

/* Outer headers come first, so each block is left with its innermost loop. */
static int find_loop(struct arena *arena, struct image *image, struct code_block *header)
{
    struct flow_loop *loop = NULL;
    list_each (latch, header->predecessors) {
        if ((*latch)->order < header->order || common_dominator(header, *latch) != header)
            continue;
        if (!loop) {
            loop = arena_new(arena, struct flow_loop);
            *loop = (struct flow_loop){image, header->loop, .innermost = true};
            if (loop->parent)
                loop->parent->innermost = false;
            header->loop = loop;
            list_push(arena, loop->blocks, header);
        }
        add_block(arena, loop, *latch);
    }
    if (!loop)
        return 0;
    for (int i = 1; i < loop->blocks.count; i++) {
        const struct code_block *block = loop->blocks.items[i];
        list_each (from, block->predecessors)
            add_block(arena, loop, *from);
    }
    list_sort(loop->blocks, by_order);
    return loop->blocks.count;
}

static void decode_function(struct arena *arena, struct image *image,
                            struct code_function *function)
{
    function->decoded = true;
    cut_blocks(arena, image, function);
    if (!function->blocks.count)
        return;
    connect_blocks(arena, image, function);
    code_block_list order = reverse_postorder(arena, function);
    find_dominators(&order);
    for (int i = 0, blocks = 0; i < order.count && blocks < MOST_LOOP_BLOCKS; i++)
        blocks += find_loop(arena, image, order.items[i]);
}

struct code_block *flow_block_at(struct arena *arena, struct image *image, uint64_t address)
{
    if (!image->functions)
        image->functions = list_functions(arena, image->elf);
    if (!image->functions->list.count)
        return NULL;
    struct code_function *function =
        bsearch(&address, image->functions->list.items, image->functions->list.count,
                sizeof *function, function_against);
    if (function && !function->decoded)
        decode_function(arena, image, function);
    return function ? block_at(function, address) : NULL;
}

bool flow_contains(const struct flow_loop *loop, const struct code_block *block)
{
    const struct flow_loop *around = block->loop;
    while (around && around != loop)
        around = around->parent;
    return around;
}

bool flow_always_runs(const struct flow_loop *loop, const struct code_block *block)
{
    list_each (latch, loop->blocks.items[0]->predecessors) {
        const struct code_block *above = flow_contains(loop, *latch) ? *latch : block;
        while (above && above->order > block->order)
            above = above->dominator;
        if (above != block)
            return false;
    }
    return true;
}
