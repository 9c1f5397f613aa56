#include "analysis/symbolic/elimination.h"

#include <stdlib.h>
#include <string.h>

/* Two products of such numbers add up without overflow. */
static const int64_t LARGEST = INT32_MAX;

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static void remove_row(struct system *system, int index)
{
    system->rows[index] = system->rows[--system->count];
}

/* Of two inequalities with the same unknown part, keeps the tighter in the earlier row. */
static bool merges_with_earlier(struct system *system, int index)
{
    const struct row *row = &system->rows[index];
    for (struct row *other = system->rows; !row->is_equation && other < row; other++) {
        if (other->is_equation || memcmp(other->columns + 1, row->columns + 1,
                                         (system->width - 1) * sizeof *row->columns) != 0)
            continue;
        other->columns[0] =
            row->columns[0] < other->columns[0] ? row->columns[0] : other->columns[0];
        return true;
    }
    return false;
}

/* Divides each row by its common factor, rounding as integers allow, and drops what says nothing.
   It also drops a row whose numbers are too large, after which only "no" is exact. */
static enum answer tighten(struct system *system, bool *exact)
{
    for (int i = 0; i < system->count; i++) {
        struct row *row = &system->rows[i];
        int64_t divisor = 0, constant = row->columns[0];
        for (int column = 1; column < system->width && divisor != 1; column++)
            divisor = common_divisor(llabs(row->columns[column]), divisor);
        if (row->is_equation ? (divisor ? constant % divisor : constant) != 0
                             : !divisor && constant < 0)
            return ANSWER_NO;
        bool too_large = false;
        for (int column = 0; divisor && column < system->width; column++) {
            row->columns[column] = divisor == 1 ? row->columns[column]
                                                : row->columns[column] / divisor -
                                                      (row->columns[column] % divisor < 0);
            too_large |= llabs(row->columns[column]) > LARGEST;
        }
        *exact &= !too_large;
        if (!divisor || too_large || merges_with_earlier(system, i))
            remove_row(system, i--);
    }
    return ANSWER_YES;
}

/* Cancels the column in `row` with a multiple of `other`, keeping the row's direction. */
static void cancel(int width, struct row *row, const struct row *other, int column)
{
    int64_t own = llabs(other->columns[column]),
            theirs = other->columns[column] < 0 ? row->columns[column] : -row->columns[column];
    for (int i = 0; i < width; i++)
        row->columns[i] = own * row->columns[i] + theirs * other->columns[i];
}

/* Solves an equation for an unknown. Only a coefficient of 1 keeps the rest integers. */
static bool substitute(struct system *system, bool *exact)
{
    int found = -1, pivot = 0;
    for (int i = 0; i < system->count; i++) {
        for (int column = 1; system->rows[i].is_equation && column < system->width; column++) {
            int64_t size = llabs(system->rows[i].columns[column]);
            if (size && (found < 0 || size < llabs(system->rows[found].columns[pivot]))) {
                found = i;
                pivot = column;
            }
        }
    }
    if (found < 0)
        return false;
    struct row equation = system->rows[found];
    *exact &= llabs(equation.columns[pivot]) == 1;
    remove_row(system, found);
    for (struct row *row = system->rows; row < system->rows + system->count; row++)
        if (row->columns[pivot])
            cancel(system->width, row, &equation, pivot);
    return true;
}

/* The unknown whose elimination is exact and makes the fewest rows. It is exact if all its lower
   bounds, or all its upper bounds, have the coefficient 1. */
static int choose_unknown(const struct system *system, bool *exact)
{
    int best = 0, least = 0;
    const int inexact_cost = SYSTEM_ROWS * SYSTEM_ROWS;
    for (int column = 1; column < system->width; column++) {
        int count[2] = {0, 0};
        bool scaled[2] = {false, false};
        for (const struct row *row = system->rows; row < system->rows + system->count; row++) {
            count[row->columns[column] > 0] += row->columns[column] != 0;
            scaled[row->columns[column] > 0] |= llabs(row->columns[column]) > 1;
        }
        int cost = count[0] * count[1] + (scaled[0] && scaled[1] ? inexact_cost : 0);
        if (count[0] + count[1] && (!best || cost < least)) {
            best = column;
            least = cost;
        }
    }
    *exact &= least < inexact_cost;
    return best;
}

/* Pairs each lower bound of the unknown with each upper bound. False if the rows do not fit. */
static bool eliminate(struct system *system, int column)
{
    int count = system->count;
    for (int lower = 0; lower < count; lower++) {
        for (int upper = 0; system->rows[lower].columns[column] > 0 && upper < count; upper++) {
            if (system->rows[upper].columns[column] >= 0)
                continue;
            if (system->count == SYSTEM_ROWS)
                return false;
            struct row *paired = &system->rows[system->count++];
            *paired = system->rows[lower];
            cancel(system->width, paired, &system->rows[upper], column);
        }
    }
    for (int i = count - 1; i >= 0; i--)
        if (system->rows[i].columns[column])
            remove_row(system, i);
    return true;
}

enum answer system_solve(struct system *system)
{
    for (bool exact = true;;) {
        if (tighten(system, &exact) == ANSWER_NO)
            return ANSWER_NO;
        if (!system->count)
            return exact ? ANSWER_YES : ANSWER_UNKNOWN;
        if (!substitute(system, &exact) && !eliminate(system, choose_unknown(system, &exact)))
            return ANSWER_UNKNOWN;
    }
}
