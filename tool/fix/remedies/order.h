/* Which statements of a loop's body must stay together, and in what order the groups may run. A
   loop gives the same results if each group becomes a loop of its own, in that order. */
#ifndef PARADVISE_FIX_ORDER_H
#define PARADVISE_FIX_ORDER_H

#include "tool/fix/remedies/writer.h"

typedef uint64_t statement_set; /* a bit for each position in the body */

struct group {
    statement_set members;
    bool recurrent;       /* it needs its own results from an earlier iteration */
    statement_set fed_by; /* statements whose stores from an earlier iteration it reads */
};
typedef LIST(struct group) group_list;

/* The loop must be rewritable. The order rests on all that its evidence assumes. Unless `expanded`
   is null, that variable counts as kept for each iteration, so its readers can follow later. */
group_list order_statements(const struct site *site, const struct for_loop *loop,
                            const struct declared *expanded);

static inline statement_set statement_bit(int position)
{
    return (statement_set)1 << position;
}

void write_statements(struct writer *writer, statement_set members, const change_list *changes);

#endif
