/* Accesses that differ only in constant subscripts, as those of unrolled code do. If the bytes that
   they span are apart from another cluster's, no two of them need be compared. */
#ifndef PARADVISE_CLUSTERS_H
#define PARADVISE_CLUSTERS_H

#include "analysis/dependence/reuse.h"

/* The members share an object, a block and a type, and all read or all write. */
struct cluster {
    access_list members;
    struct access whole; /* like the first, but spanning all */
};
typedef LIST(struct cluster *) cluster_list;

/* In the order of their first members. Where accesses are few, each is a cluster of its own. */
cluster_list clusters_of(struct nest *nest, const access_list *accesses);

#endif
