/* The side of protocol.h that starts a build, and reads what its compilers did. */
#ifndef PARADVISE_BUILD_LOG_H
#define PARADVISE_BUILD_LOG_H

#include "tool/build/database.h"

struct build_log {
    compile_list compiles;
    text_list outputs;  /* of compiles and links */
    text_list unserved; /* why some calls went without the plugin */
};

/* These take over the environment, as g_environ_setenv does. */
char **environment_preloading(char **environment, const char *library);
/* `command` is paradvise, `library` is intercept.so, and the log must exist. */
char **environment_for_build(char **environment, const char *command, const char *library,
                             const char *log, const char *options);

struct build_log build_log_read(struct arena *arena, const char *path);

#endif
