/* A rank waited for a message, or for a put, that its sender was late with. The finding stands on
   the late call, since that is the code to change. */
#include "rules/mpi/mpi_delay.h"
#include "rules/rule.h"

static void check_run(struct report *report)
{
    struct arena *arena = report->arena;
    delay_list delays = delays_find(report, ROLE_AWAIT_SENDER, ROLE_AWAIT_SIGNAL);
    list_each (delay, delays) {
        const struct run_site *late = delay->late;
        if (late->role != ROLE_SEND && late->role != ROLE_PUT)
            continue;
        struct finding *finding = finding_measure(
            report, "mpi-late-sender", stack_user_frame(&late->stack), delay->gain,
            "rank %d sat idle for %s, waiting for data that rank %d sends late with %s",
            delay->waiter->process->rank, duration_text(arena, delay_idle_s(report->run, delay)),
            late->process->rank, late->name);
        delay_explain(report, delay, finding);
        finding_note(arena, finding, finding->place,
                     "send as soon as the data is ready, or move some of the work before it to the "
                     "ranks that wait");
        text_list_add(arena, &finding->premises,
                      "the work before the send can be put off, or shared with those who wait");
    }
}

const struct rule rule_mpi_late_sender = {
    .id = "mpi-late-sender",
    .summary = "ranks waited for a message that was sent late",
    .check_run = check_run,
};
