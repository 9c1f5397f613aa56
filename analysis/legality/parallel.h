/* Whether the iterations of a loop may run side by side, and what a directive must then say about
   each variable. This is legality alone: advice.h decides what is worth saying. */
#ifndef PARADVISE_PARALLEL_H
#define PARADVISE_PARALLEL_H

#include "analysis/dependence/dependence.h"
#include "analysis/ir/context.h"
#include "analysis/symbolic/oblige.h"

enum scope {
    SCOPE_PRIVATE,
    SCOPE_FIRSTPRIVATE,
    SCOPE_LASTPRIVATE,
    SCOPE_FIRST_AND_LAST, /* both firstprivate and lastprivate */
    SCOPE_LAST_ASSIGNED,  /* lastprivate(conditional:) */
    SCOPE_LINEAR,
    SCOPE_REDUCTION
};

/* What may change when the terms of a reduction are combined in another order. */
enum reordering {
    REORDERING_EXACT,
    REORDERING_ROUNDS,
    REORDERING_SPECIALS /* NaNs, zeros' signs */
};

/* A variable, or a piece of memory, of which each thread needs its own copy. */
struct scoped {
    enum scope scope;
    const char *item;      /* as a clause lists it: "sum", "tally[:bins]" */
    const char *word;      /* the operator of a reduction, or a linear step; else null */
    struct object *object; /* null if it lives in SSA values */
    bool is_array, is_container;
    bool by_hand; /* no clause lists it: the loop's `rewrite` says how a thread gets its copy */
    int64_t stack_bytes; /* that the copy takes; -1 if that is not known */
    enum reordering reordering;
};

struct parallel_loop {
    struct unit *unit;
    struct source_loop *source;
    struct nest *nest; /* null if the loop could not be looked at */
    bool for_lanes;    /* the iterations are to share one thread's vectors, not a team */
    enum parallelism verdict;
    const char *reason;               /* for "no" and "unknown" */
    const struct dependence *blocker; /* that the reason is about, or null */
    text_list *obstacles; /* if set, the steps go on past a refusal, and list each here */

    /* For "yes" and "assuming". */
    obligation_list obligations;
    struct variable *counter; /* the variable that the directive would share out, or null */
    LIST(struct scoped) scoped;
    const char *schedule; /* "dynamic, 8" where iterations differ in work; else null */
    /* Null if the directive compiles above the loop as it stands. Otherwise what the user must
       change first, as an imperative. */
    const char *rewrite;

    /* For "unknown": null, or what it is once its calls are seen to keep to these suppositions. */
    struct parallel_loop *supposed;
    supposition_list suppositions;
};

/* Fills in `parallel`, `clauses`, `reason` and `obligations` in the entry of each of check->loops.
 */
void parallel_classify(struct unit_check *check);

/* The result for one of check->loops; null for any other. */
const struct parallel_loop *parallel_of(struct unit_check *check, const struct source_loop *loop);

/* The same question for a `simd` directive, whether or not the loop is shared out already. */
const struct parallel_loop *parallel_for_lanes(struct unit_check *check, struct source_loop *loop);

static inline bool parallel_is_legal(const struct parallel_loop *loop)
{
    return loop->verdict == PARALLEL_YES || loop->verdict == PARALLEL_ASSUMING;
}

/* For the steps of the classification. This one returns false, so that a step can return it. */
bool parallel_refuse(struct parallel_loop *loop, enum parallelism verdict, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Keeps the first change that is asked for. */
void parallel_needs_rewrite(struct parallel_loop *loop, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
