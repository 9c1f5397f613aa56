/* Probes are made in three steps. probe_insert.cc puts markers into each function while it still
   has the shape of its source. A marker is an empty volatile asm: the optimizer keeps and copies
   it, but it touches no memory and is no call. After inlining, probe_hoist.cc moves the markers out
   of loops that could be vectorized. probe_markers.cc turns them into calls once the optimizer is
   done. */
#ifndef PARADVISE_PROBES_H
#define PARADVISE_PROBES_H

#define WITH_SSA
#include "plugin/plugin.h"

/* Each stands for an entry point of runtime/abi/probe.h, and has its operands. Until it is
   lowered, an ENTER has owner_of() its function in place of `inlined`. */
enum marker_kind { MARKER_ENTER, MARKER_LEAVE, MARKER_COUNT, MARKER_TRIPS, MARKER_NONE };

/* probe_markers.cc */
gasm *marker_build(marker_kind kind, const std::vector<tree> &operands, tree result = NULL_TREE);
marker_kind marker_kind_of(const gimple *statement);
std::vector<tree> marker_operands(const gimple *marker);
std::vector<gimple *> markers_in(function *subject);
void lower_markers(function *subject);

/* A number that a function shares with its clones. */
tree owner_of(tree function);

/* A new, empty block that runs after the statement if the value is not zero. With a null statement
   it runs at the start of the block. */
basic_block block_if_nonzero(basic_block block, gimple *after, tree value);

/* probe_hoist.cc */
void hoist_markers(function *subject);

inline tree count_constant(uint64_t value)
{
    return build_int_cst(uint64_type_node, value);
}

#endif
