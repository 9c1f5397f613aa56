/* cmocka, with a fresh arena in each test's *state. */
#ifndef PARADVISE_UNIT_H
#define PARADVISE_UNIT_H

#include "base/arena.h"

#include <setjmp.h>

#include <cmocka.h>

static inline int create_arena(void **state)
{
    *state = arena_create();
    return 0;
}

static inline int destroy_arena(void **state)
{
    arena_destroy(*state);
    return 0;
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, create_arena, destroy_arena)
#define RUN_TESTS(...)                                                                             \
    int main(void)                                                                                 \
    {                                                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, NULL, NULL);                                          \
    }

#endif
