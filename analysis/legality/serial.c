#include "analysis/legality/serial.h"

#include "analysis/dependence/scalars.h"
#include "analysis/legality/scoping.h"
#include "analysis/legality/settle.h"
#include "analysis/symbolic/origin.h"
#include "analysis/symbolic/spelling.h"

enum { MOST_INPUTS = 64, MOST_COMPARED_ACCESSES = 400 };

/* gfortran passes a scalar by its address. The copy that stands for it is read back after the call,
   whether or not the callee reads or writes it. */
static bool may_be_set_by_call(const struct nest *nest)
{
    list_each (call, nest->opaque)
        for (int i = 0; nest->unit->language == LANGUAGE_FORTRAN && i < (*call)->operand_count;
             i++) {
            const struct value *argument = (*call)->operands[i];
            if (argument->op == OP_ADDRESS && !argument->variable->name)
                return true;
        }
    return false;
}

static bool moves_with(struct nest *nest, struct value *address)
{
    for_each_symbol (symbol, nest_poly(nest, address))
        if (symbol->kind == SYMBOL_COUNTER && symbol->loop == nest->loop)
            return true;
    list_each (scalar, nest_scalars(nest)->list)
        if (value_depends_on(nest, address, scalar->phi))
            return true;
    return false;
}

/* A variable that the loop assigns may be its counter, which only a call or a pointer keeps in
   memory. */
static bool is_written_in_place(struct nest *nest, struct value *load)
{
    const struct poly *place = nest_poly(nest, load->operands[0]);
    if (pointer_of(load->operands[0]).base->op == OP_ADDRESS ||
        nest->unit->language == LANGUAGE_FORTRAN)
        return false;
    list_each (access, nest->accesses)
        if ((*access)->value->op == OP_STORE &&
            (poly_equal(nest_poly(nest, (*access)->pointer), place) ||
             values_match((*access)->pointer, load->operands[0])))
            return true;
    return false;
}

/* The load in the loop that makes the value news in each iteration; or null. */
static struct value *news_behind(struct nest *nest, struct value *value, int *budget)
{
    if (!loop_defines(nest->loop, value) || --*budget < 0)
        return NULL;
    if (value->op == OP_LOAD &&
        (value->is_volatile || value->is_atomic || moves_with(nest, value->operands[0]) ||
         is_written_in_place(nest, value)))
        return value;
    bool is_carried = value->op == OP_PHI && value->block == value->block->loop->header;
    struct value *news = NULL;
    for (int i = 0; !news && !is_carried && value->op <= OP_LOAD && i < value->operand_count; i++)
        news = news_behind(nest, value->operands[i], budget);
    return news;
}

static bool ends_by_data(struct parallel_loop *loop)
{
    struct nest *nest = loop->nest;
    list_each (exit, nest->loop->exits) {
        struct value *test = exit->aborts ? NULL : block_terminator(exit->from);
        struct value *news =
            test ? news_behind(nest, test->operands[0], &(int){MOST_INPUTS}) : NULL;
        if (news)
            return !parallel_refuse(
                loop, PARALLEL_NO,
                "whether it goes on depends on '%s', which each iteration reads anew",
                spell_value(loop->unit, news));
    }
    return false;
}

static bool repeats_volatile_store(struct parallel_loop *loop)
{
    list_each (at, loop->nest->accesses) {
        const struct access *access = *at;
        if (access->value->op == OP_STORE && access->value->is_volatile &&
            !access->value->is_atomic && !access->object->fresh && !access->object->base->varies &&
            access->offset && !poly_varies(access->offset))
            return !parallel_refuse(loop, PARALLEL_NO,
                                    "iterations take turns to set '%s', which is volatile",
                                    spell_access(loop->unit, access));
    }
    return false;
}

/* Whether nothing in its iteration can have written what the read finds. */
static bool is_read_first(struct nest *nest, const struct access *read)
{
    list_each (call, nest->opaque)
        if ((*call)->id < read->value->id)
            return false;
    list_each (other, nest->accesses)
        if ((*other)->writes && (*other)->object == read->object &&
            (*other)->value->id < read->value->id && !poly_varies(read->offset) &&
            !accesses_plainly_apart(nest, read, *other))
            return false;
    return read->value->block->loop == nest->loop;
}

/* A value that flows through memory from one iteration to the next, and is no reduction's. */
static bool carries_in_memory(struct parallel_loop *loop)
{
    struct nest *nest = loop->nest;
    if (!nest->opaque.count || nest->accesses.count > MOST_COMPARED_ACCESSES)
        return false;
    list_each (dependence, nest_dependences(nest)->list) {
        enum op op;
        struct value *store = dependence->source->value;
        if (dependence->certainty == DEPENDENCE_PROVED && dependence->kind == DEPENDENCE_FLOW &&
            store->op == OP_STORE && !store->is_atomic && is_read_first(nest, dependence->sink) &&
            (dependence->uniform || dependence_is_at_one_place(dependence)) &&
            (poly_varies(dependence->sink->offset) || nest_bound(nest, nest->loop)) &&
            !store_accumulates(nest, store, &op))
            return !parallel_refuse(loop, PARALLEL_NO, "%s",
                                    dependence_reason(loop->unit, dependence));
    }
    return false;
}

void serial_decide(struct parallel_loop *loop)
{
    struct nest *nest = loop->nest;
    if (loop->verdict != PARALLEL_UNKNOWN || !nest)
        return;
    if (!may_be_set_by_call(nest) && !scoping_allows_scalars(loop))
        return;
    if ((nest_bound(nest, nest->loop) || !ends_by_data(loop)) && !repeats_volatile_store(loop))
        carries_in_memory(loop);
}
