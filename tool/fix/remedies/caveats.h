/* What makes a patch unsafe, and the words for it. */
#ifndef PARADVISE_FIX_CAVEATS_H
#define PARADVISE_FIX_CAVEATS_H

#include "tool/fix/remedies/patch.h"

/* Adds an obligation that only the patch raises. `name` is its operand, or null. */
void patch_oblige(const struct site *site, struct patch *patch, enum obligation_kind kind,
                  const char *name);

/* Whether it leaves no obligation open, and takes no licence. */
bool patch_is_safe(const struct patch *patch);
/* Its obligations, premises and licences as sentences. */
const char *patch_caveats(struct arena *arena, const struct patch *patch);
/* Adds the comment that an unsafe patch must carry. */
void patch_add_comment(struct site *site, struct patch *patch);

#endif
