/* What the share-* rules have in common. A rule picks out sites in the code that threads run, and
   puts what it saw into details. It words the finding from those details alone, so a site whose
   threads start in another unit can wait in the record, and be worded by the report. */
#ifndef PARADVISE_SHARE_SITE_H
#define PARADVISE_SHARE_SITE_H

#include "analysis/threads/locks.h"
#include "analysis/threads/pace.h"
#include "analysis/threads/sharing.h"
#include "rules/rule.h"

struct site {
    struct unit_check *check;
    struct frame *frame;
    struct value *value;
    struct block *block;  /* whose pace it has, if not that of the value */
    struct pace pace;     /* from site_is_hot() */
    struct datum target;  /* what the threads contend for */
    const char *resource; /* the same, where it has no address; then there is no target */
    struct place place;
    detail_list details;
    LIST(struct note) evidence;
};
typedef LIST(struct site *) site_list;

struct share_rule {
    const char *id;
    /* The rule is about code that is hot, and comes round again within this many operations. With
       0, running once is enough. */
    double max_period;
    /* Whether the value is a site. If so, it has set the target or resource, and the details. */
    bool (*match)(struct site *site);
    /* Whether other threads contend with it. Null asks for others with the same target. */
    bool (*contended)(struct site *site, const site_list *all);
    /* Sets the message, notes and speed-up from the details. False withdraws the finding. */
    bool (*word)(struct arena *arena, struct finding *finding);
};

void share_check_unit(struct unit_check *check, const struct share_rule *rule);
void share_check_program(struct report *report, const struct share_rule *rule);

/* Defines the `struct rule` that runs a share_rule at both stages. */
#define SHARE_RULE(name, share_rule, rule_id, text, ...)                                           \
    static void check_one_unit(struct unit_check *check)                                           \
    {                                                                                              \
        share_check_unit(check, &(share_rule));                                                    \
    }                                                                                              \
    static void check_program(struct report *report)                                               \
    {                                                                                              \
        share_check_program(report, &(share_rule));                                                \
    }                                                                                              \
    const struct rule name = {.id = (rule_id),                                                     \
                              .summary = (text),                                                   \
                              .check_unit = check_one_unit,                                        \
                              .check_program = check_program,                                      \
                              __VA_ARGS__}

/* Whether the site is repeated often enough, or may be by another unit, with at least that chance
   and not under a lock. Sets its pace. */
bool site_is_hot(struct site *site, const struct share_rule *rule, double least_chance);

/* Whether different threads can be at the two sites at once, with the same target or resource. */
bool sites_collide(const struct site *a, const struct site *b);

/* The loop that makes the site hot, if it is in the site's own function; or null. */
struct loop *site_loop(const struct site *site);

void site_detail(struct site *site, const char *key, const char *text);

/* Sets the target to the lock of the section, and the detail "lock". False if threads may each take
   a different one. */
bool site_takes_lock(struct site *site, const struct section *section);

/* The detail as a number; 0 if it is missing. */
double detail_number(const detail_list *details, const char *key);

/* The speed-up of a loop whose `period` operations include `lost` ones that the remedy removes. */
double contention_speedup(const struct finding *finding, double lost);

#endif
