/* The waiting that one line caused on other ranks, and how much of it that line can answer for. */
#ifndef PARADVISE_MPI_DELAY_H
#define PARADVISE_MPI_DELAY_H

#include "analysis/profile/join.h"

struct delay {
    const struct run_site *late;   /* the call, on the rank that was most to blame */
    const struct run_site *waiter; /* where the rank that lost most waited longest */
    int late_ranks, waiting_ranks;
    double longest_s; /* that rank's wait */
    double gain;      /* if the work before the call were shared with those who waited */

    /* Where the late rank worked longer than the waiting one; null if samples do not show it. */
    const struct run_frame *work;
    double work_s;
};
typedef LIST(struct delay) delay_list;

/* Those worth a finding, among the waits with these two roles. */
delay_list delays_find(struct report *report, enum role role, enum role other_role);

/* Adds the notes on who waited where, and on what the late rank did meanwhile. */
void delay_explain(struct report *report, const struct delay *delay, struct finding *finding);

/* The run's time without starting and stopping MPI, which no advice changes. */
double run_active_s(const struct run *run);

/* All the time that the rank which lost most was idle in that call, as the table of calls has it.
 */
double delay_idle_s(const struct run *run, const struct delay *delay);

#endif
