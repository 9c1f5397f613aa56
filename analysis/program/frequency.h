/* How often the program comes to each function, from its call graph and the guessed length of each
   loop around a call. */
#ifndef PARADVISE_FREQUENCY_H
#define PARADVISE_FREQUENCY_H

#include "analysis/ir/context.h"
#include "analysis/program/program.h"

/* For the unit: fills in how often the function makes each of its summary's calls, and lists the
   functions with loops that were inlined into it. */
void frequency_summarize(struct unit_check *check, struct function *function,
                         struct function_summary *summary);

/* Multiplies the work of each loop and finding by the calls of its function. Call it once. */
void frequency_weigh(struct program *program);

#endif
