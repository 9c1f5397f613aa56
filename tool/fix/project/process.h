/* The scratch folder, and the commands that run in it. An interrupt stops the running command and
   removes the folder. */
#ifndef PARADVISE_FIX_PROCESS_H
#define PARADVISE_FIX_PROCESS_H

#include "base/arena.h"

/* Null, after a complaint, if it cannot be made. It is removed at exit. */
const char *scratch_open(void);
/* A path in it. Folders on the way there are made. */
const char *scratch_path(struct arena *arena, const char *name);

struct outcome {
    const char *failure;         /* null, or "exited with status 3" and the like */
    int status;                  /* -1 unless it exited */
    const char *output, *errors; /* files, which the next command overwrites */
    double seconds;
};

/* Runs a command, with no input, in `directory` or else the current one. Whatever it has started is
   killed when it ends, or after `limit_s` if that is not 0. */
struct outcome process_run(struct arena *arena, text_list command, const char *directory,
                           double limit_s);

#define COMMAND(...)                                                                               \
    (text_list)                                                                                    \
    {                                                                                              \
        (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), 0                \
    }

/* The contents of a file; "" if it cannot be read. */
const char *file_text(struct arena *arena, const char *path);

#endif
