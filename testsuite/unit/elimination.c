/* Seeded random systems in a small box, against trying every point. */
#include "analysis/symbolic/elimination.h"

#include "testsuite/unit/unit.h"

#include <stdlib.h>

enum { UNKNOWNS = 3, REACH = 5, SIDE = 2 * REACH + 1, SYSTEMS = 4000 };

static bool holds_at(const struct system *system, int point)
{
    const int64_t at[] = {1, point % SIDE - REACH, point / SIDE % SIDE - REACH,
                          point / SIDE / SIDE - REACH};
    for (const struct row *row = system->rows; row < system->rows + system->count; row++) {
        int64_t sum = 0;
        for (int column = 0; column <= UNKNOWNS; column++)
            sum += row->columns[column] * at[column];
        if (row->is_equation ? sum != 0 : sum < 0)
            return false;
    }
    return true;
}

static void fill(struct system *system, unsigned *seed)
{
    *system = (struct system){.width = 1 + UNKNOWNS};
    for (int side = 0; side < 2 * UNKNOWNS; side++) {
        struct row *row = &system->rows[system->count++];
        row->columns[0] = REACH;
        row->columns[1 + side / 2] = side % 2 ? 1 : -1;
    }
    int largest = 1 + rand_r(seed) % 4;
    for (int more = 1 + rand_r(seed) % 4; more; more--) {
        struct row *row = &system->rows[system->count++];
        row->is_equation = rand_r(seed) % 3 == 0;
        row->columns[0] = rand_r(seed) % 21 - 10;
        for (int column = 1; column <= UNKNOWNS; column++)
            row->columns[column] = rand_r(seed) % (2 * largest + 1) - largest;
    }
}

static void never_answers_wrongly(void **state)
{
    struct system *system = arena_new(*state, struct system);
    unsigned seed = 1;
    int answers[3] = {0};
    for (int i = 0; i < SYSTEMS; i++) {
        fill(system, &seed);
        bool solvable = false;
        for (int point = 0; point < SIDE * SIDE * SIDE && !solvable; point++)
            solvable = holds_at(system, point);
        enum answer answer = system_solve(system);
        assert_int_not_equal(answer, solvable ? ANSWER_NO : ANSWER_YES);
        answers[answer]++;
    }
    assert_true(answers[ANSWER_YES] > SYSTEMS / 4 && answers[ANSWER_NO] > SYSTEMS / 10);
}

RUN_TESTS(TEST(never_answers_wrongly))
