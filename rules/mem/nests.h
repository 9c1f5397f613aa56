/* What the rules about the order of a nest's iterations share. */
#ifndef PARADVISE_MEM_NESTS_H
#define PARADVISE_MEM_NESTS_H

#include "analysis/legality/reorder.h"
#include "analysis/profile/claim.h"
#include "rules/check.h"

/* Declares `loop` as each loop of the user's own text in turn, array expressions included. */
#define for_each_own_loop(loop, check)                                                             \
    list_each (loop##_function, (check)->functions)                                                \
        list_each (loop##_source, (*loop##_function)->source_loops)                                \
            for (struct loop *loop = (*loop##_source)->place.file ? (*loop##_source)->loop : NULL; \
                 loop; loop = NULL)

/* "'j'", or words for a loop that has no index. */
const char *loop_title(struct unit *unit, struct loop *loop);

/* The bytes of all those references while the band's loops from position `first` on run once. */
double references_footprint(struct nest *nest, const struct band *band, int first,
                            const access_list *references, bool *known);

/* That of one iteration, less what vectors save if the loop has them. */
double vector_work(struct unit *unit, struct loop *loop);

/* For `paradvise fix`: the band's loops, and what else the motion involves. */
void describe_motion(struct unit_check *check, struct finding *finding, const struct band *band,
                     const struct motion *motion);

/* For a `weigh` stage: the loops in its lines gain its `speedup` as far as the run shows that their
   data come from beyond the second cache. */
void weigh_traffic(struct claim *claim);

/* "48 KiB", "1.5 MiB" */
const char *bytes_text(struct arena *arena, double bytes);

#endif
