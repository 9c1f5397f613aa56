/* Memory that may overlap, in the three ways that GCC's run-time checks do not cover: a store that
   might change a pointer which the loop goes through, a running value kept in memory, and more
   checks than it will make. */
#include "analysis/ir/evidence.h"
#include "rules/vec/scalar_loop.h"

#include <string.h>

enum { MOST_RUN_TIME_CHECKS = 10 };

static const char *no_overlap_remedy(const struct scalar_loop *loop)
{
    static const char *const remedies[] = {
        [LANGUAGE_C] = "declare the pointers 'restrict'",
        [LANGUAGE_CXX] = "pass them as '__restrict' pointers",
        [LANGUAGE_FORTRAN] = "pass them as plain array arguments, without 'pointer' or 'target'"};
    return remedies[loop->unit->language];
}

static bool check_reloaded_address(struct scalar_loop *loop)
{
    list_each (slot, loop->nest->accesses) {
        const struct access *access = *slot;
        if (access_is_fixed(access) || !access->offset)
            continue;
        struct access *store, *read = reloaded_input(loop, access->pointer, &store);
        if (!read)
            continue;
        const char *name = spell_access(loop->unit, read),
                   *whole = access->object->owned && read->type->kind == TYPE_POINTER
                                ? "the data pointer of "
                                : "";
        struct finding *finding = add_blocker(
            loop, "vec-alias", WEIGHT_ADDRESS, REMEDY_KNOWN,
            "writing '%s' might change %s'%s', so that is read again in every iteration",
            spell_access(loop->unit, store), whole, name);
        if (store->value->type->size == 1)
            finding_note(loop->arena, finding, store->value->place,
                         "a store of a single byte may alias an object of any type");
        finding_note(loop->arena, finding, read->value->place,
                     "copy '%s%s' to a local variable before the loop, and use that in it", name,
                     *whole ? ".data()" : "");
        return true;
    }
    return false;
}

static bool check_running_value(struct scalar_loop *loop)
{
    list_each (store, loop->nest->accesses) {
        if ((*store)->value->op != OP_STORE || !access_is_fixed(*store))
            continue;
        list_each (other, loop->nest->accesses) {
            if (access_is_fixed(*other) || (*other)->value->op == OP_CALL ||
                !gcc_fears_overlap(loop, *store, *other))
                continue;
            const char *name = spell_access(loop->unit, *store);
            struct finding *finding =
                add_blocker(loop, "vec-alias", WEIGHT_ALIAS, REMEDY_KNOWN,
                            "'%s' might be part of '%s', so it is stored in every iteration", name,
                            spell_object(loop->unit, (*other)->object));
            finding_note(loop->arena, finding, (*store)->value->place,
                         "if it is not, keep '%s' in a local variable and store it after the loop",
                         name);
            return true;
        }
    }
    return false;
}

static void check_pointers(struct scalar_loop *loop)
{
    text_list names = {0}, pairs = {0};
    list_each (write, loop->nest->accesses) {
        list_each (other, loop->nest->accesses) {
            if (!(*write)->writes || (*write)->value->op == OP_CALL || access_is_fixed(*other) ||
                names.count > 2 * MOST_RUN_TIME_CHECKS || ((*other)->writes && other < write) ||
                !gcc_fears_overlap(loop, *write, *other))
                continue;
            const char *a = spell_object(loop->unit, (*write)->object),
                       *b = spell_object(loop->unit, (*other)->object);
            text_list_add(loop->arena, &names, a);
            text_list_add(loop->arena, &names, b);
            text_list_add(loop->arena, &pairs,
                          arena_format(loop->arena, "%s %s", strcmp(a, b) < 0 ? a : b,
                                       strcmp(a, b) < 0 ? b : a));
        }
    }
    bool too_many = (loop->remarks & TOO_MANY_CHECKS) && loop->flags->cost_model == COST_DYNAMIC;
    too_many |= pairs.count > MOST_RUN_TIME_CHECKS &&
                (!loop->copy || (loop->remarks & (HELD_BY_COST_MODEL | STOPPED_EARLY)));
    if (names.count < 2 || (!too_many && !gcc_shows(loop, MAY_ALIAS | CANNOT_CHECK_ALIAS)))
        return;
    if (!too_many && (loop->remarks & WANTS_ALIAS_CHECK) && !(loop->remarks & MAY_ALIAS))
        return;
    const char *last = names.items[--names.count];
    struct finding *finding = add_blocker(
        loop, "vec-alias", too_many ? WEIGHT_ALIAS : WEIGHT_UNCHECKED, REMEDY_KNOWN,
        "'%s' and '%s' might overlap, %s", text_list_join(loop->arena, &names, "', '"), last,
        too_many ? "in more ways than GCC will check at run time"
                 : "and GCC cannot check that at run time");
    finding_note(loop->arena, finding, loop->source->function->place, "if they never do, %s",
                 no_overlap_remedy(loop));
}

static void check(struct scalar_loop *loop)
{
    if (loop->nest->opaque.count || loop->nest->accesses.count > MOST_COMPARED_ACCESSES ||
        check_reloaded_address(loop) || check_running_value(loop))
        return;
    check_pointers(loop);
}

const struct rule rule_vec_alias = {.id = "vec-alias",
                                    .summary = "memory that might overlap keeps a loop scalar",
                                    .check_scalar_loop = check};
