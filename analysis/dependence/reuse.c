/* A read is covered if each element that it may touch has surely been written before, in the same
   iteration. The reads are described by domain.h, which may hold too much; the writes must hold too
   little, so only those count that run in every pass of counted loops with affine bounds. */
#include "analysis/dependence/reuse.h"

#include "analysis/symbolic/domain.h"

enum { DEEPEST = 8, MOST_ACCESSES = 64 };

struct cover {
    struct nest *nest;
    struct arena *arena;
    const access_list *accesses;
    int64_t unit;               /* bytes that divide every offset and size */
    const struct poly *element; /* the one in question, in units */
    /* The counters of a write's loops, by depth below the nest's; and the sum of them all. */
    const struct poly *stand_ins[DEEPEST], *hidden;
};

/* A moment within one iteration: just before the value with this id. */
struct moment {
    const struct block *block;
    int id;
};

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static const struct poly *new_unknown(struct nest *nest)
{
    return poly_symbol(nest->arena, nest_new_symbol(nest, NULL, true));
}

static struct cover cover_of(struct nest *nest, const access_list *accesses)
{
    struct cover cover = {nest, nest->arena, accesses, .element = new_unknown(nest),
                          .hidden = poly_constant(nest->arena, 0)};
    list_each (access, *accesses)
        if ((*access)->offset)
            cover.unit = common_divisor(common_divisor(cover.unit, poly_content((*access)->offset)),
                                        poly_content((*access)->size));
    cover.unit = cover.unit ? cover.unit : 1;
    for (int i = 0; i < DEEPEST; i++) {
        cover.stand_ins[i] = new_unknown(nest);
        cover.hidden = poly_add(nest->arena, cover.hidden, cover.stand_ins[i]);
    }
    return cover;
}

static const struct formula *spans_element(const struct cover *cover, const struct poly *offset,
                                           const struct poly *size)
{
    struct arena *arena = cover->arena;
    const struct poly *first = poly_divide_exactly(arena, offset, cover->unit);
    const struct poly *end = poly_add(arena, first, poly_divide_exactly(arena, size, cover->unit));
    return formula_and(arena, formula_at_least(arena, cover->element, first),
                       formula_above(arena, end, cover->element));
}

static void add_may_touch(const struct cover *cover, struct domain *domain,
                          const struct access *access, bool second)
{
    struct nest *nest = cover->nest;
    const struct poly *offset = second ? second_run(nest, access->offset) : access->offset;
    const struct poly *size = second ? second_run(nest, access->size) : access->size;
    const struct poly *counter = poly_symbol(cover->arena, nest_counter(nest, nest->loop));
    domain_define(domain, second ? second_run(nest, counter) : counter);
    domain_add_block(domain, access->value->block, second);
    domain_define(domain, offset);
    list_each (given, nest->given)
        domain->formula =
            formula_and(cover->arena, domain->formula,
                        formula_at_least(cover->arena, *given, poly_constant(cover->arena, 0)));
    domain->formula =
        formula_and(cover->arena, domain->formula, spans_element(cover, offset, size));
    const struct object *object = access->object;
    int64_t bytes = object->kind == OBJECT_VARIABLE ? object->variable->type->size : 0;
    if (bytes)
        domain->formula =
            formula_and(cover->arena, domain->formula,
                        spans_element(cover, poly_constant(cover->arena, 0),
                                      poly_constant(cover->arena, bytes - bytes % cover->unit)));
}

static const struct poly *stand_in(const struct cover *cover, const struct loop *loop)
{
    return cover->stand_ins[loop->depth - cover->nest->loop->depth];
}

/* The polynomial in another pass of `loop` and of those around it that are deeper than `kept`. Null
   unless it is affine in their counters, and otherwise the same in all their passes. */
static const struct poly *in_other_pass(const struct cover *cover, const struct poly *poly,
                                        struct loop *loop, int kept)
{
    const struct poly *result = poly;
    for (; poly && loop->depth > kept; loop = loop->parent) {
        if (!poly_is_constant(nest_step(cover->nest, poly, loop), NULL))
            return NULL;
        result = poly_substitute(cover->arena, result, nest_counter(cover->nest, loop),
                                 stand_in(cover, loop));
    }
    return result;
}

static bool precedes(struct moment a, struct moment b)
{
    return a.block == b.block ? a.id < b.id : block_dominates(a.block, b.block);
}

static bool is_written_by(const struct cover *cover, const struct access *like,
                          const struct block *block)
{
    list_each (at, *cover->accesses) {
        const struct access *write = *at;
        if (write->writes && poly_equal(write->offset, like->offset) &&
            poly_equal(write->size, like->size) && write->value->block->loop == block->loop &&
            block_dominates(write->value->block, block))
            return true;
    }
    return false;
}

/* Where both arms of a condition make the same write, the moment at which they join. */
static bool joins_alternatives(const struct cover *cover, const struct access *write,
                               struct moment *moment)
{
    const struct block *own = write->value->block;
    bool found = false;
    list_each (block, own->loop->blocks) {
        bool all = (*block)->loop == own->loop && (*block)->id > own->id &&
                   !block_dominates(own, *block) &&
                   (!found || !block_dominates(moment->block, *block));
        list_each (from, (*block)->predecessors)
            all = all && ((found && block_dominates(moment->block, *from)) ||
                          is_written_by(cover, write, *from));
        if (all)
            *moment = (struct moment){*block, -1};
        found |= all;
    }
    return found;
}

/* That the loop surely makes the pass that its stand-in counts, and reaches the block in it. */
static const struct formula *surely_passes(const struct cover *cover, struct loop *loop,
                                           const struct block *block, int kept)
{
    struct arena *arena = cover->arena;
    const struct bound *bound = nest_bound(cover->nest, loop);
    list_each (exit, loop->exits)
        if (!bound || (exit != bound->exit && !exit->aborts))
            return NULL;
    const struct poly *span = bound ? in_other_pass(cover, bound->span, loop, kept) : NULL;
    if (!span || !poly_is_constant(bound->step, NULL) || !loop_always_runs(loop, block))
        return NULL;
    const struct poly *pass = stand_in(cover, loop);
    return formula_and(arena, formula_at_least(arena, pass, poly_constant(arena, 0)),
                       formula_above(arena, span, poly_mul(arena, bound->step, pass)));
}

/* The elements that the write has surely set by the moment `now`, in passes of its loops deeper
   than `kept`. If the outermost of those is still running now, in its earlier passes. Null for
   none. */
static const struct formula *surely_written(const struct cover *cover, const struct access *write,
                                            struct moment when, int kept, struct moment now)
{
    struct arena *arena = cover->arena;
    struct loop *loop = when.block->loop, *top = NULL;
    const struct poly *offset = in_other_pass(cover, write->offset, loop, kept);
    const struct poly *size = in_other_pass(cover, write->size, loop, kept);
    if (!offset || !size)
        return NULL;
    const struct formula *written = spans_element(cover, offset, size);
    for (; loop->depth > kept; top = loop, loop = loop->parent) {
        const struct formula *passes = surely_passes(cover, loop, when.block, kept);
        if (!passes)
            return NULL;
        written = formula_and(arena, written, passes);
        when = (struct moment){loop->header, -1};
    }
    if (top && loop_contains(top, now.block))
        return formula_and(arena, written,
                           formula_above(arena, poly_symbol(arena, nest_counter(cover->nest, top)),
                                         stand_in(cover, top)));
    return precedes(when, now) ? written : NULL;
}

static const struct formula *either(struct arena *arena, const struct formula *a,
                                    const struct formula *b)
{
    return a && b ? formula_or(arena, a, b) : a ? a : b;
}

/* All that the iteration has surely written by then; null for nothing. */
static const struct formula *written_before(const struct cover *cover, struct moment now)
{
    struct loop *whole = cover->nest->loop;
    const struct formula *written = NULL;
    list_each (at, *cover->accesses) {
        const struct access *write = *at;
        struct moment when = {write->value->block, write->value->id};
        struct loop *common = when.block->loop;
        if (!write->writes || !write->offset || common->depth - whole->depth >= DEEPEST)
            continue;
        while (!loop_contains(common, now.block))
            common = common->parent;
        if (!precedes(when, now) && !loop_always_runs(when.block->loop, when.block))
            joins_alternatives(cover, write, &when);
        for (int kept = common->depth; kept >= whole->depth; kept--)
            written = either(cover->arena, written, surely_written(cover, write, when, kept, now));
    }
    return written;
}

/* Whether `written` holds each element of the domain that any iteration may write. */
static bool covers_all_writes(const struct cover *cover, const struct domain *domain,
                              const struct formula *written)
{
    list_each (write, *cover->accesses) {
        if (!(*write)->writes)
            continue;
        struct domain both = *domain;
        add_may_touch(cover, &both, *write, true);
        if (!solver_covers(cover->nest->unit, written, cover->hidden, both.formula))
            return false;
    }
    return true;
}

enum reuse accesses_reuse(struct nest *nest, const access_list *accesses)
{
    if (accesses->count > MOST_ACCESSES || !accesses->items[0]->writes)
        return REUSE_CARRIED;
    struct cover cover = cover_of(nest, accesses);
    enum reuse reuse = REUSE_OWN;
    list_each (at, *accesses) {
        const struct access *read = *at;
        if (read->writes)
            continue;
        struct domain domain = {.nest = nest};
        add_may_touch(&cover, &domain, read, false);
        const struct formula *written =
            written_before(&cover, (struct moment){read->value->block, read->value->id});
        if (solver_covers(nest->unit, written, cover.hidden, domain.formula))
            continue;
        if (!covers_all_writes(&cover, &domain, written))
            return REUSE_CARRIED;
        reuse = REUSE_INITIAL;
    }
    return reuse;
}

bool accesses_write_alike(struct nest *nest, const access_list *accesses)
{
    if (nest->loop->latches.count != 1)
        return false;
    struct cover cover = cover_of(nest, accesses);
    struct moment end = {nest->loop->latches.items[0], INT32_MAX};
    struct domain domain = {.nest = nest};
    domain_define(&domain, poly_symbol(nest->arena, nest_counter(nest, nest->loop)));
    domain_add_block(&domain, end.block, false);
    return covers_all_writes(&cover, &domain, written_before(&cover, end));
}
