/* What the order of a nest's loops costs in cache lines, and which order costs least. */
#ifndef PARADVISE_LOCALITY_H
#define PARADVISE_LOCALITY_H

#include "analysis/dependence/band.h"
#include "analysis/symbolic/stride.h"
#include "model/machine.h"

enum { LINE_BYTES = 64, FEW_TRIPS = 16 };

/* Whether its inner loops, if it has any, are so short that they count as straight code. */
bool loop_is_kernel(struct unit *unit, struct loop *loop);

/* The accesses to arrays in the band's last loop; one for those that always move together. */
access_list band_references(struct nest *nest, const struct band *band);

/* What one iteration brings in if that loop is the innermost. */
struct lines {
    double streamed;            /* the parts of lines that are walked in order */
    double far;                 /* whole lines, for one element each */
    const struct access *worst; /* the one that jumps furthest, a store if possible; or null */
};
struct lines references_lines(struct nest *nest, const access_list *references, struct loop *loop);

/* The band with `innermost` last, and the others in the order in which their steps shrink, as far
   as all references agree on that. */
struct band band_sorted(struct nest *nest, const struct band *band, const access_list *references,
                        struct loop *innermost);

/* The bytes that the reference touches while the loops from position `first` on run once. *known
   tells whether no assumed length went into that. */
double reference_footprint(struct nest *nest, const struct band *band, int first,
                           const struct access *reference, bool *known);

/* The time of an iteration that does that work, if that many bytes pass before a line is used
   again. */
double iteration_seconds(const struct machine *machine, double work, struct lines lines,
                         double working_set);
/* A power of two, at which that many square tiles fill half of the cache. */
int tile_side(double cache_bytes, int tiles, double element_bytes);
/* Of one core's first and second cache. */
double first_cache_bytes(const struct machine *machine);
double second_cache_bytes(const struct machine *machine);

#endif
