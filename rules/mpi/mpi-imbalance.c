/* Ranks waited in a collective call for one that had more to do. The finding stands on that work
   where samples show it, and otherwise on the late rank's call. */
#include "rules/mpi/mpi_delay.h"
#include "rules/rule.h"

static void check_run(struct report *report)
{
    struct arena *arena = report->arena;
    delay_list delays = delays_find(report, ROLE_AWAIT_GROUP, ROLE_AWAIT_GROUP);
    list_each (delay, delays) {
        const struct run_site *late = delay->late;
        struct finding *finding = finding_measure(
            report, "mpi-imbalance", delay->work ? delay->work : stack_user_frame(&late->stack),
            delay->gain, "rank %d has more to do than the others, who sat idle in %s for up to %s",
            late->process->rank, delay->waiter->name,
            duration_text(arena, delay_idle_s(report->run, delay)));
        delay_explain(report, delay, finding);
        finding_note(arena, finding, finding->place,
                     "divide the work by its cost and not by its count, or deal it out in smaller "
                     "pieces");
        text_list_add(arena, &finding->premises, "the work can be divided evenly among the ranks");
    }
}

const struct rule rule_mpi_imbalance = {
    .id = "mpi-imbalance",
    .summary = "ranks waited in a collective call for one with more work",
    .check_run = check_run,
};
