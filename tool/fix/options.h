/* What the command lines of `fix` and `tune` share. */
#ifndef PARADVISE_FIX_OPTIONS_H
#define PARADVISE_FIX_OPTIONS_H

#include "tool/fix/search/job.h"

#include <getopt.h>

enum { GO_ON = -1 };

// clang-format off
#define SHARED_OPTIONS \
    {"apply", no_argument, NULL, 'a'},           {"unsafe", no_argument, NULL, 'u'}, \
    {"rules", required_argument, NULL, 'r'},     {"build", required_argument, NULL, 'b'}, \
    {"run", required_argument, NULL, 'x'},       {"timeout", required_argument, NULL, 't'}, \
    {"writable", required_argument, NULL, 'w'},  {"ignore", required_argument, NULL, 'i'}, \
    {"tolerance", required_argument, NULL, 'T'}, {"check", required_argument, NULL, 'c'}, \
    {"help", no_argument, NULL, 'h'}
// clang-format on

#define SHARED_HELP                                                                                \
    "  --ignore=REGEX     do not compare the lines of output that match\n"                         \
    "  --tolerance=REL    let numbers differ by that part, such as 1e-9\n"                         \
    "  --check=COMMAND    compare nothing; this must exit 0 after each run\n"                      \
    "  --writable=PATH    let the commands write there too, outside the copy\n"

struct options {
    struct request *request;
    struct trial *trial;
    text_list writable, ignored;
    const char *home; /* the current folder, with links followed */
};

/* These return an exit status, or GO_ON. */

/* Takes what getopt_long has returned, and complains if it is none of the shared options. */
int options_take(struct options *options, int option, char **argv);
int options_read_seconds(const char *name, const char *text, double *seconds);
/* Checks them, and opens the scratch folder. */
int options_finish(struct options *options);

int command_fix(int argc, char **argv);
int command_tune(int argc, char **argv);

#endif
