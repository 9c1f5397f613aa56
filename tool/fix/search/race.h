/* What pairs of runs, of a challenger and of the program to beat, say about which is faster. */
#ifndef PARADVISE_FIX_RACE_H
#define PARADVISE_FIX_RACE_H

#include <stdbool.h>

enum { MOST_PAIRS = 9 };

struct race {
    int pairs;
    double before_s[MOST_PAIRS], after_s[MOST_PAIRS];
    double allowed_s, free_s; /* CPU time: all that there was, and what other programs left */
};

enum placing { RACE_OPEN, RACE_WON, RACE_TIED, RACE_LOST };

/* RACE_OPEN if it takes another pair to tell. With `is_over`, there is no time for one. */
enum placing race_placing(const struct race *race, bool is_over);

/* Whether it has had a few pairs, and not much is at stake. */
bool race_is_close(const struct race *race);

/* Whether other programs took so much of the CPUs that threads could not show their worth. */
bool race_was_disturbed(const struct race *race);

double race_best(const double *seconds, int pairs);
/* The ratio of the best times. */
double race_gain(const struct race *race);

/* The geometric mean of the pairs' ratios, and its 95% confidence interval. That needs two pairs,
   and is 0 to 0 otherwise. */
struct estimate {
    double mean, low, high;
};
struct estimate race_estimate(const struct race *race);

#endif
