#include "model/record.h"

const char *loop_fate_name(enum loop_fate fate)
{
    static const char *const names[] = {"scalar",       "vector",  "mixed",  "unrolled",
                                        "library-call", "removed", "pending"};
    return names[fate];
}

const char *parallelism_name(enum parallelism parallel)
{
    static const char *const names[] = {"unknown", "yes", "assuming", "no", "already"};
    return names[parallel];
}

enum loop_fate fates_join(enum loop_fate a, enum loop_fate b)
{
    static const int weight[] = {
        [FATE_REMOVED] = 0, [FATE_UNROLLED] = 1, [FATE_LIBRARY_CALL] = 2, [FATE_SCALAR] = 3,
        [FATE_PENDING] = 4, [FATE_VECTOR] = 5,   [FATE_MIXED] = 6};
    if ((a == FATE_VECTOR && b == FATE_SCALAR) || (a == FATE_SCALAR && b == FATE_VECTOR))
        return FATE_MIXED;
    return weight[a] > weight[b] ? a : b;
}

void loop_entries_join(struct loop_entry *kept, const struct loop_entry *other)
{
    static const int caution[] = {[PARALLEL_YES] = 0,
                                  [PARALLEL_ASSUMING] = 1,
                                  [PARALLEL_UNKNOWN] = 2,
                                  [PARALLEL_NO] = 3,
                                  [PARALLEL_ALREADY] = 4};
    struct loop_entry joined = caution[other->parallel] > caution[kept->parallel] ? *other : *kept;
    joined.place = kept->place;
    joined.clashes = kept->clashes | other->clashes;
    joined.fate = fates_join(kept->fate, other->fate);
    joined.versioned = kept->versioned || other->versioned;
    joined.vector_bytes = (kept->vector_bytes > other->vector_bytes ? kept : other)->vector_bytes;
    joined.work = (kept->work > other->work ? kept : other)->work;
    *kept = joined;
}
