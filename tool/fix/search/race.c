/* Noise only ever adds time, so gains are taken between best times, and the pairs give the
   confidence: the smaller the gain, the more of them it must win. */
#include "tool/fix/search/race.h"

#include <math.h>

/* What a challenger must gain, in each pair and in the best times, to win after that many pairs. */
static const double WINNING[MOST_PAIRS + 1] = {INFINITY, INFINITY, 1.25, 1.12, 1.06,
                                               1.03,     1,        1,    1,    1};
static const double WINNING_IF_DISTURBED[MOST_PAIRS + 1] = {
    INFINITY, INFINITY, INFINITY, INFINITY, 1.4, 1.25, 1.12, 1.06, 1, 1};
static const double LEAST_GAIN = 1.02, LEAST_GAIN_IF_DISTURBED = 1.05, LEAST_SAVED_S = 0.002;
static const double CLEAR_GAIN = 1.4, SLOWER = 0.97, HOPELESS = 0.7, LEAST_FREE = 0.8;
enum { PAIRS_TO_SEE_A_TIE = 3 };

bool race_was_disturbed(const struct race *race)
{
    return race->free_s < LEAST_FREE * race->allowed_s;
}

double race_best(const double *seconds, int pairs)
{
    double best = INFINITY;
    for (int i = 0; i < pairs; i++)
        best = fmin(best, seconds[i]);
    return best;
}

double race_gain(const struct race *race)
{
    return race->pairs
               ? race_best(race->before_s, race->pairs) / race_best(race->after_s, race->pairs)
               : 1;
}

bool race_is_close(const struct race *race)
{
    return race->pairs >= PAIRS_TO_SEE_A_TIE && race_gain(race) < WINNING[PAIRS_TO_SEE_A_TIE];
}

enum placing race_placing(const struct race *race, bool is_over)
{
    int pairs = race->pairs, losses = 0;
    bool disturbed = race_was_disturbed(race);
    double gain = race_gain(race), worst = gain;
    for (int i = 0; i < pairs; i++) {
        losses += race->after_s[i] >= race->before_s[i];
        worst = fmin(worst, race->before_s[i] / race->after_s[i]);
    }
    bool gains =
        gain >= (disturbed ? LEAST_GAIN_IF_DISTURBED : LEAST_GAIN) &&
        race_best(race->before_s, pairs) - race_best(race->after_s, pairs) >= LEAST_SAVED_S;
    int losses_allowed =
        gain >= CLEAR_GAIN ? 3 : 1 + (gain >= WINNING[PAIRS_TO_SEE_A_TIE] && !disturbed);
    if (gains && (worst > (disturbed ? WINNING_IF_DISTURBED : WINNING)[pairs] ||
                  (pairs == MOST_PAIRS && losses <= losses_allowed)))
        return RACE_WON;
    is_over |= pairs == MOST_PAIRS || losses > losses_allowed || (!disturbed && gain < HOPELESS) ||
               (!gains && pairs >= PAIRS_TO_SEE_A_TIE);
    if (!is_over)
        return RACE_OPEN;
    return gain < SLOWER ? RACE_LOST : RACE_TIED;
}

struct estimate race_estimate(const struct race *race)
{
    /* Student's t, by degrees of freedom. */
    static const double widths[MOST_PAIRS] = {0, 12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31};
    int pairs = race->pairs;
    double mean = 0, squares = 0;
    for (int i = 0; i < pairs; i++)
        mean += log(race->before_s[i] / race->after_s[i]) / pairs;
    for (int i = 0; i < pairs; i++)
        squares += pow(log(race->before_s[i] / race->after_s[i]) - mean, 2);
    if (pairs < 2)
        return (struct estimate){.mean = exp(mean)};
    double error = widths[pairs - 1] * sqrt(squares / (pairs - 1) / pairs);
    return (struct estimate){exp(mean), exp(mean - error), exp(mean + error)};
}
