/* Gives each loop that has advice, or is around one that has, its model/loop_evidence.h. */
#ifndef PARADVISE_FIX_DETAILS_H
#define PARADVISE_FIX_DETAILS_H

struct unit_check;
void fix_details_add(struct unit_check *check);

#endif
