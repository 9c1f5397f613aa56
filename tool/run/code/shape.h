/* What the instructions of one iteration ask of the processor. */
#ifndef PARADVISE_CODE_SHAPE_H
#define PARADVISE_CODE_SHAPE_H

#include "model/run_loops.h"
#include "tool/run/code/induction.h"

struct loop_shape loop_shape(const struct flow_loop *loop, const struct induction *induction);

/* With each block weighed by how often the samples suggest that it runs. */
struct instruction_mix loop_warm_mix(const struct flow_loop *loop,
                                     const struct induction *induction);

#endif
