#include "rules/model/record.h"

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
