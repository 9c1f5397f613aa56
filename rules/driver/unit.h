/* Runs the rules over one unit's facts and makes its record. */
#ifndef PARADVISE_DRIVER_UNIT_H
#define PARADVISE_DRIVER_UNIT_H

#include "rules/check.h"

/* `rules` is a list as model/rule_list.h describes it, or null. The findings come ranked. */
struct unit_check *check_unit(struct unit *unit, const char *rules);

#endif
