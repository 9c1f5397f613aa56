/* How the thread-* rules report. A finding stands at the thread call itself, once, however many
   callers that call was inlined into. */
#ifndef PARADVISE_THREAD_ADVICE_H
#define PARADVISE_THREAD_ADVICE_H

#include "rules/thread/flow.h"

/* Calls `check_event` for each live thread call of that kind in the unit. */
void check_events(struct unit_check *check, enum event_kind kind,
                  void (*check_event)(struct event *event));

/* A worthwhile defect, until the rule says otherwise. Never null: a repeat is not recorded. */
struct finding *advice_add(const struct event *event, const char *rule, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define advice_note(finding, event, ...)                                                           \
    finding_note((event)->flow->flows->arena, finding, (event)->value->place, __VA_ARGS__)

/* Records what the finding rests on, and says so in a note. */
void advice_assume(struct finding *finding, const struct event *event, const char *assumption);

/* Makes it advice on speed, about the time of the loop if there is one. */
void advice_about_speed(struct finding *finding, const struct event *event, struct loop *loop,
                        double work, double speedup);

/* The event's spot, as the user would write it. */
const char *event_spelling(const struct event *event);

bool places_same(struct place a, struct place b);

#endif
