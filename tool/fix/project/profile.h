/* What a profile from `paradvise run` says about the lines of the user's files. */
#ifndef PARADVISE_FIX_PROFILE_H
#define PARADVISE_FIX_PROFILE_H

#include "model/report.h"
#include "tool/fix/syntax/text.h"

/* Empty when zeroed. */
struct profile {
    struct report *report;
    const char *home;
    LIST(struct known_file *) known;
    struct map files; /* the same, by their sources in the report */
    double seconds;   /* sampled in the busiest thread */
};

/* Lines of a file. Its path is absolute, with links followed. */
struct lines {
    const char *path;
    int first, last;
};

struct heat {
    double
        seconds;  /* of the thread that spent most there, with what is called, spinning included */
    double share; /* of the profile's `seconds` */
    int samples;
    bool in_threads; /* mostly, several were at work */
};

/* Returns null, or why it cannot be read. `home` is the current folder, with links followed. */
const char *profile_read(struct arena *arena, const char *folder, const char *home,
                         struct profile *profile);

/* Says that this version of the file is what ran. Lines still count in the user's own. */
void profile_follow(struct profile *profile, const char *path, const struct text *version);

/* The path of the file that a place in the report names, or null if it is gone. */
const char *profile_path(const struct profile *profile, const char *file);
/* The user's line for such a place. */
int profile_line(const struct profile *profile, struct place place);

struct heat profile_heat(const struct profile *profile, struct lines lines);
/* Whether the inner lines mostly ran in calls from the outer ones. */
bool profile_nests(const struct profile *profile, struct lines outer, struct lines inner);

/* The best predicted gain on that line, or in the whole file for line 0; 0 if there is none. */
double profile_gain(const struct profile *profile, const char *path, int line);

/* Whether the run, and not the compiler, found the threads of that line's loop unevenly busy. */
bool profile_saw_imbalance(const struct profile *profile, const char *path, int line);

#endif
