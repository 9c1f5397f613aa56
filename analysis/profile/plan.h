/* Which changes go together, and what they gain together. */
#ifndef PARADVISE_PLAN_H
#define PARADVISE_PLAN_H

#include "model/report.h"

/* The best set among those findings of the report, which has been weighed against a run. It leaves
   out what adds nothing to the rest, such as a parallel loop inside another. Its gain is 1 if it is
   empty. */
struct plan plan_choose(struct report *report, const finding_list *candidates);

/* After the findings have their gains: sets each loop's advice, or what speaks against any. */
void loops_account(struct report *report);

#endif
