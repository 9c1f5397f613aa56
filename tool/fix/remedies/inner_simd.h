/* The `simd` that keeps a loop's vectors once threads share it, or a loop around it. */
#ifndef PARADVISE_FIX_INNER_SIMD_H
#define PARADVISE_FIX_INNER_SIMD_H

#include "tool/fix/remedies/patch.h"

/* Extends a patch that adds threads. False if the loop has its `simd` already, or if that would
   take more on trust than the patch does. */
bool patch_add_inner_simd(struct patch *patch, const struct loop_entry *loop);

#endif
