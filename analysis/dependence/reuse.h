/* Whether a loop uses some memory as scratch space: where the values come from that it reads there.
 */
#ifndef PARADVISE_REUSE_H
#define PARADVISE_REUSE_H

#include "analysis/symbolic/access.h"

typedef LIST(struct access *) access_list;

enum reuse {
    REUSE_OWN,     /* every read follows a write of the same iteration */
    REUSE_INITIAL, /* or finds an element that no iteration writes */
    REUSE_CARRIED  /* or may find what another iteration left */
};

/* The accesses are all that the nest makes to one object, or to one part of it. */
enum reuse accesses_reuse(struct nest *nest, const access_list *accesses);

/* Whether every iteration surely writes all that any of them may write. */
bool accesses_write_alike(struct nest *nest, const access_list *accesses);

#endif
