/* Runs the rules over one unit's facts and makes its record. */
#ifndef PARADVISE_CHECK_H
#define PARADVISE_CHECK_H

#include "base/map.h"
#include "model/facts.h"

struct unit_check {
    struct arena *arena;
    struct unit *unit;
    struct record *record;
    LIST(struct function *) functions; /* the user's own, prepared as body.h describes */
    /* Their loops that belong in the table, with `entry` filled in as far as the vectorizer. */
    LIST(struct source_loop *) loops;
    struct map shared;
    const char *not_analysed; /* null, or the first thing that a limit left out */
};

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

/* An analysis that several rules share: built on first use, then remembered. */
void *check_shared(struct unit_check *check, void *(*build)(struct unit_check *check));

/* The function's summary in the record, added on first use. Valid until the next is added. */
struct function_summary *check_summary(struct unit_check *check, const struct function *function);

/* An empty record that names the unit. */
struct record *record_for_unit(const struct unit *unit);

/* `rules` is a list as rule.h describes it, or null. The findings come ranked. */
struct unit_check *check_unit(struct unit *unit, const char *rules);

#endif
