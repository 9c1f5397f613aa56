/* Checks what a unit supposed of the wrappers that it calls against the records that define them.
 */
#ifndef PARADVISE_PROGRAM_WRAPPED_H
#define PARADVISE_PROGRAM_WRAPPED_H

#include "analysis/program/program.h"
#include "model/wrapping.h"

/* What the function of that symbol wraps, itself or by passing its parameters on. False if it does
   not wrap that kind of thing, or has no record. */
bool program_wrapping(struct program *program, const struct record *record, const char *symbol,
                      enum wrapped kind, struct wrapping *wrapping);

/* Whether all the wrappings among the details are so. */
bool program_bears_out(struct program *program, const struct record *record,
                       const detail_list *details);

#endif
