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

/* transient.c: the first must come before any body of the unit is changed. */
void transients_find(struct unit *unit);
void transients_localize(struct unit *unit, struct function *function);

/* counters.c: true if it made any local. The rest is for transient.c too. */
bool counters_localize(struct unit *unit, struct function *function);
/* The address of a new local that is named like the variable. */
struct value *local_in_place_of(struct arena *arena, struct function *function,
                                const struct variable *variable, const struct type *pointer);
/* A clause above such a loop could not name it. */
bool variable_is_declared_in_a_loop(const struct function *function,
                                    const struct variable *variable);
/* False for anything but a call. */
bool call_may_run_user_code(const struct value *value);

/* simplify.c: also carries out every pending `replacement`, and leaves the graph ordered. */
void simplify(struct arena *arena, struct function *function);

/* dump.c: prints the function if the environment variable PARADVISE_DUMP names it. */
void dump_if_asked(const struct function *function);

#endif
