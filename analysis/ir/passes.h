/* The steps of body_prepare(), which only body.c and they themselves call. */
#ifndef PARADVISE_PASSES_H
#define PARADVISE_PASSES_H

#include "analysis/ir/body.h"

/* graph.c */
void graph_link(struct arena *arena, struct function *function);
void graph_remove_edge(struct block *from, int successor);
/* Drops unreachable blocks, sorts and numbers the rest and their values, and finds dominators. */
void graph_order(struct function *function);
void graph_merge_blocks(struct arena *arena, struct function *function);

/* loops.c */
void loops_find(struct arena *arena, struct function *function);

/* body.c: the number of values, also before they are numbered. */
int body_size(const struct function *function);

/* inline.c: true if it inlined anything. */
bool inline_calls(struct unit *unit, struct function *function);

/* promote.c: true if it promoted anything. */
bool promote_locals(struct arena *arena, struct function *function);

/* arguments.c */
void isolate_scalar_arguments(struct arena *arena, struct function *function);

/* simplify.c: also carries out every pending `replacement`, and leaves the graph ordered. */
void simplify(struct arena *arena, struct function *function);

/* dump.c: prints the function if the environment variable PARADVISE_DUMP names it. */
void dump_if_asked(const struct function *function);

#endif
