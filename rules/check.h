/* How a rule reports what it finds in a unit. */
#ifndef PARADVISE_CHECK_H
#define PARADVISE_CHECK_H

#include "analysis/ir/context.h"

/* Findings that are silenced, deselected or repeated by a template are dropped afterwards. */
struct finding *check_report(struct unit_check *check, const char *rule, struct place place,
                             const struct function *function, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* The same for a whole loop, with its lines and its work filled in. */
struct finding *check_report_loop(struct unit_check *check, const char *rule,
                                  const struct source_loop *loop, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* False where a comment or a pragma silences the rule. */
bool check_allows(struct unit_check *check, const char *rule, struct place place);

/* A loop that only the compiler's flags keep scalar. The vec-* rules find these, and
   build-vectorizer-off reports them together. */
struct held_loop {
    struct source_loop *source;
    bool computes; /* it does more than to copy, fill or keep books */
    int lanes;
};
typedef LIST(struct held_loop) held_loops;

held_loops *check_held_loops(struct unit_check *check);

#endif
