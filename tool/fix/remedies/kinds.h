/* The kinds of statement, expression and type that the rewrites know how to move and copy. */
#ifndef PARADVISE_FIX_KINDS_H
#define PARADVISE_FIX_KINDS_H

#include "tool/fix/remedies/patch.h"

/* Whether all of it is of those kinds. If not, notes at the site what is not. */
bool code_is_of_known_kinds(struct site *site, const struct node *root);

#endif
