/* What the unpatched program prints, and whether another run printed the same. */
#ifndef PARADVISE_FIX_RESULTS_H
#define PARADVISE_FIX_RESULTS_H

#include "base/arena.h"

#include <glib.h>

struct results {
    struct arena *arena;
    GRegex *ignored;  /* lines that are left out; or null */
    double tolerance; /* relative, for numbers */

    GBytes *reference;
    GHashTable *varying; /* by the number of the line, what differs between unpatched runs */
};

/* Each takes the path of a run's output. */

/* For a run of the unpatched program. The first is the reference, and later ones show which of its
   numbers and words vary. Returns null, or why such output cannot be compared. */
const char *results_learn(struct results *results, const char *output);

/* Null, or the first difference from the reference. */
const char *results_compare(const struct results *results, const char *output);

/* The reference's lines of which something varies, with a * for each part that does. */
text_list results_varying(const struct results *results);

/* Whether a wrong result could show: the output has a number that is compared, or nothing varies
   and it is not empty. */
bool results_tell(const struct results *results);

#endif
