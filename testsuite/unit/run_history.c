#include "runtime/abi/history.h"
#include "testsuite/unit/unit.h"

#include <stdlib.h>

static void a_full_history_keeps_its_length_and_its_long_stretches(void **state)
{
    (void)state;
    for (unsigned seed = 1; seed <= 20; seed++) {
        struct history history = {0};
        uint64_t added[2] = {0}, kept[2] = {0}, longest = 0;
        unsigned random = seed;
        for (int i = 0; i < 5000; i++) {
            struct stretch stretch = {rand_r(&random) % (seed * 20), rand_r(&random) % 64,
                                      rand_r(&random) % 2, rand_r(&random) % 1000};
            if (i % 100 == 0)
                stretch = (struct stretch){5000, 7, false, 1000000};
            history_add(&history, stretch);
            added[stretch.blocked] += stretch.ns;
        }
        assert_in_range(history.count, 1, HISTORY_STRETCHES);
        for (struct stretch *at = history.stretches; at < history.stretches + history.count; at++) {
            kept[at->blocked] += at->ns;
            longest = at->site == 5000 && at->lane == 7 ? at->ns : longest;
        }
        assert_memory_equal(kept, added, sizeof kept);
        assert_int_equal(history.running_ns, added[false]);
        assert_int_equal(longest, 50 * 1000000);
    }
}

static void sleep_wins_only_if_it_kept_the_other_waiting(void **state)
{
    (void)state;
    const struct history worker = {.running_ns = 500, .ended = 900};
    const struct history poller = {.running_ns = 5, .blocked_ns = 900, .ended = 905};
    const struct history reader = {.running_ns = 5, .blocked_ns = 1500, .ended = 1505};
    const struct history delayed = {.running_ns = 400, .ended = 2000};
    assert_true(history_longer(&worker, &poller) && !history_longer(&poller, &worker));
    assert_true(history_longer(&reader, &worker) && !history_longer(&worker, &reader));
    assert_true(history_longer(&worker, &delayed));
}

RUN_TESTS(TEST(a_full_history_keeps_its_length_and_its_long_stretches),
          TEST(sleep_wins_only_if_it_kept_the_other_waiting))
