/* Building and running the user's program, in copies of the current folder, to see whether a change
   keeps its results and makes it faster. */
#ifndef PARADVISE_FIX_TRIAL_H
#define PARADVISE_FIX_TRIAL_H

#include "tool/fix/project/mirror.h"
#include "tool/fix/project/results.h"
#include "tool/fix/search/race.h"

/* The names of copies. */
#define BEST "best"
#define CHALLENGER "challenger"

struct trial {
    struct arena *arena;
    const char *build, *run; /* shell commands */
    const char *check;       /* one that judges a run in place of `results`; or null */
    double limit_s;          /* for one run */
    double deadline;         /* by seconds_now(); or 0 */

    struct mirror mirror;
    struct results results;
    double first_s; /* the best time of the unpatched program */
    double gain;    /* of all the patches that trial_judge has kept */
    bool was_disturbed;
};

/* A built copy, and how it is run. */
struct entrant {
    const char *copy;
    text_list settings; /* "NAME=value" */
    bool is_serial;     /* so that it is not disturbed while it has one CPU */
};

/* Those that return text return null, or what went wrong. */

/* Makes the copy BEST. `home` is the current folder, with links followed. */
const char *trial_open(struct trial *trial, const char *home);
/* A null environment stands for the mirror's. */
const char *trial_build(struct trial *trial, const char *copy, char **environment);
/* Once BEST is built: runs it, to learn what it prints and which of that varies. */
const char *trial_learn(struct trial *trial);
/* Says on standard error what is not compared. */
void trial_print_varying(const struct trial *trial);

/* One run, whose results are judged. The launcher may have no words. */
const char *trial_run(struct trial *trial, struct entrant entrant, text_list launcher,
                      double limit_s, struct outcome *outcome);
/* The same on an odd number of threads, other than the usual one. */
const char *trial_run_on_other_threads(struct trial *trial, struct entrant entrant);

/* Adds a pair of runs to the race. */
const char *trial_run_pair(struct trial *trial, struct entrant before, struct entrant after,
                           struct race *race);
/* Runs pairs until the race is decided. */
const char *trial_race(struct trial *trial, struct entrant before, struct entrant after,
                       struct race *race);
/* For a race that was not won. */
const char *trial_why_not(const struct trial *trial, const struct race *race);

double trial_time_left(const struct trial *trial);

struct challenge {
    const char *path;
    const struct text *version;
    bool timed;        /* or else equal results are enough */
    bool adds_threads; /* so it is also run on another number of them */
    double gain;       /* set if it wins */
    bool tied;         /* set if it is as good, but no better */
};

/* Tries a version of one file against BEST, which it becomes if it is better. */
const char *trial_judge(struct trial *trial, struct challenge *challenge);

#endif
