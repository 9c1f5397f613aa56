/* Advice that rests on what a routine in another unit does not do. Each unit's record lists its
   functions that do it, and the report for a program withdraws the advice that they contradict. */
#ifndef PARADVISE_THREAD_ROUTINES_H
#define PARADVISE_THREAD_ROUTINES_H

#include "model/report.h"
#include "rules/thread/flow.h"

enum habit { HABIT_DETACHES, HABIT_SETS_AFFINITY };

/* Adds the event's function to those that have the habit. */
void habit_record(const struct event *event, enum habit habit);

/* Unless the unit has the body of the start's routine, assumes that it lacks the habit. */
void habit_assume_absent(struct finding *finding, const struct event *start, enum habit habit);

void habit_withdraw_findings(struct report *report, enum habit habit);

#endif
