/* The scratch folder, and the commands that run in it. They can write nowhere else: see fence.h. An
 * interrupt stops the running command and removes the folder. */
#ifndef PARADVISE_FIX_PROCESS_H
#define PARADVISE_FIX_PROCESS_H

#include "base/arena.h"

/* Null, after a complaint, if it cannot be made. It is removed at exit. */
const char *scratch_open(void);
/* A path in it. Folders on the way there are made. */
const char *scratch_path(struct arena *arena, const char *name);

/* The path of one of our libraries in a form that LD_PRELOAD can hold, without spaces or colons. */
const char *scratch_library(struct arena *arena, const char *name);

double seconds_now(void);

struct outcome {
    const char *failure;         /* null, or "exited with status 3" and the like */
    int status;                  /* -1 unless it exited */
    const char *output, *errors; /* files, which the next command overwrites */
    double seconds;
    double cpu_s; /* of the processes that it waited for too */
    bool timed_out;
};

/* Runs a command, with no input, in `directory` or else the current one. Whatever it has started is
   killed when it ends, or after `limit_s` if that is not 0. */
struct outcome process_run(struct arena *arena, text_list command, const char *directory,
                           double limit_s);

/* The same with another environment than ours. */
struct outcome process_run_with(struct arena *arena, text_list command, char **environment,
                                const char *directory, double limit_s);

/* The failure of `what`, with the first error that it reported, or else the last thing it said. */
const char *outcome_explain(struct arena *arena, const char *what, struct outcome outcome);

#define COMMAND(...)                                                                               \
    (text_list)                                                                                    \
    {                                                                                              \
        (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), 0                \
    }

/* Whether the path is the folder, or lies in it. Both are absolute and tidy. */
bool path_is_within(const char *path, const char *folder);

/* The contents of a file; "" if it cannot be read. */
const char *file_text(struct arena *arena, const char *path);

#endif
