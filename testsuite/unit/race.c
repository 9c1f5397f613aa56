/* The verdicts on pairs of times, with made-up times. */
#include "tool/fix/search/race.c" // NOLINT(bugprone-suspicious-include): it is not among the rules' objects
#include "testsuite/unit/unit.h"

#include <stdlib.h>

enum { RACES = 2000 };

/* Each run takes up to `noise` longer, as a part of its time. */
static struct race simulate(double gain, double noise, bool busy, unsigned *seed)
{
    struct race race = {.allowed_s = 1, .free_s = busy ? 0.5 : 1};
    while (race_placing(&race, false) == RACE_OPEN) {
        race.before_s[race.pairs] = gain * (1 + noise * rand_r(seed) / RAND_MAX);
        race.after_s[race.pairs++] = 1 + noise * rand_r(seed) / RAND_MAX;
    }
    return race;
}

static int wins(double gain, double noise, bool busy)
{
    unsigned seed = 1;
    int count = 0;
    for (int i = 0; i < RACES; i++) {
        struct race race = simulate(gain, noise, busy, &seed);
        count += race_placing(&race, true) == RACE_WON;
    }
    return count;
}

static void noise_alone_seldom_wins(void **state)
{
    (void)state;
    assert_in_range(wins(1, 0.03, false), 0, RACES / 100);
    assert_in_range(wins(1, 0.2, false), 0, RACES / 25);
    assert_in_range(wins(1, 1, true), 0, RACES / 50);
}

static void real_gains_win(void **state)
{
    (void)state;
    assert_int_equal(wins(1.05, 0.02, false), RACES);
    assert_int_equal(wins(1.3, 0.2, false), RACES);
    assert_int_equal(wins(2.2, 1, true), RACES);
}

static void clear_cases_take_few_pairs(void **state)
{
    (void)state;
    unsigned seed = 1;
    struct race won = simulate(1.8, 0.05, false, &seed), lost = simulate(0.5, 0.05, false, &seed);
    struct race tied = simulate(1, 0.01, false, &seed), busy = simulate(1.8, 0.05, true, &seed);
    assert_int_equal(won.pairs, 2);
    assert_int_equal(lost.pairs, 1);
    assert_int_equal(race_placing(&lost, true), RACE_LOST);
    assert_in_range(tied.pairs, 2, 3);
    assert_int_equal(race_placing(&tied, true), RACE_TIED);
    assert_int_equal(busy.pairs, 4);
}

/* The ratios are 1, 2 and 4, whose logarithms have the deviation log(2). */
static void the_interval_is_students(void **state)
{
    (void)state;
    struct estimate estimate =
        race_estimate(&(struct race){.pairs = 3, .before_s = {1, 2, 4}, .after_s = {1, 1, 1}});
    assert_float_equal(estimate.mean, 2, 1e-6);
    assert_float_equal(estimate.high, 11.18, 0.02);
    assert_float_equal(estimate.low, 0.358, 0.002);
}

RUN_TESTS(TEST(noise_alone_seldom_wins), TEST(real_gains_win), TEST(clear_cases_take_few_pairs),
          TEST(the_interval_is_students))
