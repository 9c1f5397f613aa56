/* Proves patches by compiling them, many at once. */
#ifndef PARADVISE_FIX_PROOF_H
#define PARADVISE_FIX_PROOF_H

#include "tool/fix/remedies/patch.h"

struct proof {
    const struct version *base;
    bool is_lenient;
    patch_list proved; /* they hold together, and none clashes with another */
    /* The base with all of them; only meaningful if there are any. */
    const struct text *text;
    const struct record *record;
};

/* Tries the candidates, of which earlier ones are preferred. One that fails gets its `failure`; one
   that clashes with a proved patch is never tried. If it is lenient, a loop that gets threads may
   lose its vectors. */
struct proof proof_search(const struct version *base, patch_list candidates, bool is_lenient);

/* Such a patch is no candidate, since nothing would show that the loop got worse. */
bool patch_replaces_good_loop(const struct patch *patch);

/* The base with those patches. */
struct text *patches_apply(const struct version *base, patch_list patches);

/* Whether the loop at that offset is vectorized, and gains by it. */
bool version_vectorizes(const struct version *version, int offset);
/* The first loop of `before` that is worse in `after`, or null. */
const struct loop_entry *version_regression(const struct version *before,
                                            const struct version *after, patch_list patches);

/* The finding of that rule on that line of the file, or null. */
const struct finding *version_finding_on(const struct version *version, int line, const char *rule);

#endif
