/* An innermost loop that did not vectorize, as the vec-* rules see it. Each rule adds the blockers
   that the source facts show. Where the optimizer may have removed one, by inlining a call or
   turning a branch into a select, the rule first asks for GCC's evidence. */
#ifndef PARADVISE_SCALAR_LOOP_H
#define PARADVISE_SCALAR_LOOP_H

#include "analysis/dependence/dependence.h"
#include "analysis/dependence/scalars.h"
#include "analysis/ir/evidence.h"
#include "analysis/symbolic/spelling.h"
#include "rules/check.h"
#include "rules/rule.h"

/* How decisive a blocker is, most first. */
enum weight {
    WEIGHT_VOLATILE,
    WEIGHT_UNCOUNTED,
    WEIGHT_EXIT,
    WEIGHT_CALL,
    WEIGHT_INTERCHANGE, /* the other loop order removes what follows, too */
    WEIGHT_RECURRENCE,
    WEIGHT_ERRNO,
    WEIGHT_BRANCH,
    WEIGHT_ADDRESS,
    WEIGHT_SCATTER,
    WEIGHT_DEPENDENCE,
    WEIGHT_ALIAS,
    WEIGHT_UNCHECKED, /* an overlap that GCC cannot test for, unless the cause is a wrapping index
                       */
    WEIGHT_REDUCTION,
    /* GCC can vectorize in spite of these, if it judges that it pays. */
    WEIGHT_STRIDE,
    WEIGHT_ORDERED_SUM,
    /* These are reported only if nothing above is. */
    WEIGHT_GATHER,
    WEIGHT_COST,
    WEIGHT_UNEXPLAINED
};

/* Rules that compare accesses in pairs pass over a loop with more than this. */
enum { MOST_COMPARED_ACCESSES = 200 };

enum remedy { REMEDY_NONE, REMEDY_KNOWN };

struct blocker {
    struct finding *finding;
    enum weight weight;
    enum remedy remedy;
};

struct scalar_loop {
    struct unit_check *check;

    struct unit *unit;
    struct arena *arena;
    struct source_loop *source;
    struct loop *loop;
    struct nest *nest;
    const struct flags *flags;
    const struct loop_copy *copy; /* null if the vectorizer has not seen it */
    remark_set remarks;           /* about that copy */
    remark_set needs;             /* those last asked for without a copy */
    bool vectorized;  /* it did vectorize: only a sum that stays in order is of interest */
    bool may_not_pay; /* the remedy works, but may gain nothing: it is not shown by default */
    bool index_wraps; /* a blocker says so */
    bool
        advises_simd; /* which overrides both the cost model and GCC's guess of how often it runs */
    LIST(struct blocker) blockers;
};

/* Adds a finding whose message begins "loop stays scalar: ". */
struct finding *add_blocker(struct scalar_loop *loop, const char *rule, enum weight weight,
                            enum remedy remedy, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* Whether GCC made one of the remarks. Under -flto the answer comes at
   the link: it is yes for now, and the next blocker is kept only if it turns out so. */
bool gcc_shows(struct scalar_loop *loop, remark_set remarks);

/* The iterations that one vector would hold. */
int loop_lanes(const struct scalar_loop *loop);

/* Whether GCC must allow for two objects overlapping. It does not know that a container's buffer
   is its own. */
bool gcc_fears_overlap(struct scalar_loop *loop, const struct access *a, const struct access *b);

/* A load in the loop that the value depends on, though the loop never means to change it. Sets
 *store to a write that GCC must fear changes it. Null if there is none. */
struct access *reloaded_input(struct scalar_loop *loop, struct value *value, struct access **store);

/* Whether it does arithmetic on floating-point data, or else on the integers of an array. Loops
   that only copy, fill or keep books are seldom where a program spends its time. */
bool loop_computes(struct scalar_loop *loop);

/* The unsigned 32-bit arithmetic that moves an address with the loop, or null. */
struct value *wrapping_index(struct scalar_loop *loop, const struct access *access);

/* Whether it is the loop's counter, in a type narrower than an int. */
bool scalar_is_narrow_counter(const struct scalar *scalar);

/* Whether the address is the same in every iteration. */
bool access_is_fixed(const struct access *access);

/* Runs the vec-* rules among these over the unit, and reports their findings. */
void vec_survey(struct unit_check *check, const struct rule *const *rules);

#endif
