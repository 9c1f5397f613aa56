/* The state of one `paradvise tune`, and building, profiling and checking a version of the project.
 */
#ifndef PARADVISE_TUNE_TUNING_H
#define PARADVISE_TUNE_TUNING_H

#include "tool/fix/tune/change.h"
#include "tool/fix/tune/linkage.h"
#include "tool/fix/tune/units.h"

/* The name of the copy that stays unpatched. */
#define FIRST "first"

struct attempt {
    change_list changes;
    text_list flags; /* with those that the patches need */
    struct profile profile;
    struct linkage linkage;
    double seconds; /* for one run, as last seen */

    const char *failure; /* or null */
    bool too_slow;       /* it was stopped, and the profile shows where */
    bool was_disturbed;  /* meanwhile, by other programs */
    bool moved_arrays;   /* see `keeps_arrays_static`, which it has just set */
};

struct tuning {
    struct arena *arena;
    struct trial trial;
    struct request request;
    double start_s;

    struct units units;
    file_list files;
    text_list programs; /* and libraries, that the build makes and the run uses */
    struct attempt first, best;
    change_list considered;
    bool has_modules; /* units_remake_modules has been called */
    int builds;
    double build_s; /* the longest so far */

    const char *dormant;       /* a file with OpenMP code that the build leaves out; or null */
    const char *no_directives; /* why no OpenMP can be added, or null */
    const char *no_threads;    /* the same for threads alone */
    /* With -fopenmp, gfortran would move large local arrays to the stack, so a flag holds them. */
    bool keeps_arrays_static;

    bool ran_out; /* of time, with more to try */
    struct race final;
};

/* Builds, runs and profiles the project as it is. Returns null, or what is wrong with it. */
const char *tuning_start(struct tuning *tuning, const char *home);

/* Makes the copy CHALLENGER with those changes, and runs it once under the profiler. */
struct attempt tuning_attempt(struct tuning *tuning, change_list changes);
/* Makes it BEST. */
void tuning_accept(struct tuning *tuning, const struct attempt *attempt);

/* All that the changes need. With `for_openmp`, as if they had a directive. */
text_list tuning_flags(const struct tuning *tuning, change_list changes, bool for_openmp);
/* Whether only a Fortran compiler takes it. */
bool flag_is_fortran(const char *flag);

/* A path in the copy as the user would write it. */
const char *tuning_name(const struct tuning *tuning, const char *path);

/* A line of progress on standard error, after the time spent so far. */
void tuning_say(const struct tuning *tuning, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
