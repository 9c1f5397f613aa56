/* A wrapper of a wrapper. */
#include "layer.h"

task *task_start_named(void *unused, int (*routine)(void *), void *data)
{
    return task_start(routine, "worker", data);
}
