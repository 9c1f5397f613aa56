/* The join and the gain, on runs that are made up so that the right figures are known. */
#include "analysis/profile/join.h"
#include "rules/driver/assemble.h"
#include "testsuite/unit/unit.h"

#include <string.h>

static struct report *new_report(struct arena *arena, int cpus)
{
    struct report *report = arena_new(arena, struct report);
    struct run_process *process = arena_new(arena, struct run_process);
    *process = (struct run_process){.end_s = 1, .has_runtime = true, .machine_cpus = cpus};
    report->arena = arena;
    report->run = arena_new(arena, struct run);
    *report->run = (struct run){
        .wall_s = 1, .cpus = cpus, .ranks = 1, .launchers = 1, .hosts = 1, .complete = true};
    list_push(arena, report->run->processes, process);
    return report;
}

static struct run_thread *add_thread(struct report *report)
{
    struct run_thread *thread = arena_new(report->arena, struct run_thread);
    *thread = (struct run_thread){.process = report->run->processes.items[0], .count = 1};
    for (int cpu = 0; cpu < report->run->cpus; cpu++)
        CPU_SET(cpu, &thread->cpus);
    list_push(report->arena, report->run->threads, thread);
    return thread;
}

/* Work at a line of a.c, inlined from a header. The first thread's is the critical path. */
static void add_work(struct report *report, struct run_thread *thread, int line, double seconds,
                     int threads)
{
    struct arena *arena = report->arena;
    struct run_sample sample = {.thread = thread,
                                .count = 100,
                                .seconds = seconds,
                                .serial_s = threads == 1 ? seconds : 0,
                                .parallelism = threads};
    list_push(arena, sample.stack,
              (struct run_frame){.function = "max", .place = {"algorithm", 250}, .path = "/h"});
    list_push(arena, sample.stack,
              (struct run_frame){.function = arena_format(arena, "at_%d", line),
                                 .place = {"a.c", line},
                                 .path = "/a.c",
                                 .user = true});
    list_push(arena, report->run->samples, sample);
    thread->seconds[STATE_RUNNING] += seconds;
    if (thread == report->run->threads.items[0])
        list_push(arena, thread->process->path,
                  (struct run_stretch){.thread = thread, .seconds = seconds});
}

static struct finding *add_loop(struct report *report, int line, double speedup, bool scales)
{
    struct finding *finding =
        finding_add(report->arena, &report->findings, scales ? "par-loop" : "vec-other",
                    (struct place){"a.c", line, 1, 0}, "f", "");
    finding->last_line = line + 2;
    finding->speedup = speedup;
    finding->scales = scales;
    finding->lanes = scales ? 0 : (int)speedup;
    return finding;
}

static void gains_follow_amdahl(void **state)
{
    struct report *report = new_report(*state, 8);
    struct run_thread *thread = add_thread(report);
    add_work(report, thread, 11, 0.5, 1);
    add_work(report, thread, 21, 0.49, 1);
    add_work(report, thread, 31, 0.01, 1);
    struct finding *faster = add_loop(report, 10, 4, false),
                   *stuck = add_loop(report, 20, 1, false);
    struct finding *spread = add_loop(report, 10, 1000, true),
                   *pair = add_loop(report, 10, 2, true);
    struct finding *slight = add_loop(report, 30, 8, false),
                   *unrun = add_loop(report, 40, 8, false);
    report_assemble(report);
    assert_float_equal(faster->gain, 1 / (0.5 + 0.5 / 4), 0.01);
    assert_float_equal(spread->gain, 1 / (0.5 + 0.5 / 8), 0.03);
    assert_float_equal(pair->gain, 1 / (0.5 + 0.5 / 2), 0.03);
    assert_float_equal(stuck->gain, 1, 0);
    assert_int_equal(stuck->status, STATUS_CONFIRMED);
    assert_int_equal(slight->status, STATUS_COLD);
    assert_int_equal(unrun->status, STATUS_COLD);
    assert_ptr_equal(report->findings.items[0], spread);
    assert_true(stuck->futile);
    assert_false(finding_is_worth_showing(stuck));
    /* Threads and vectors multiply on the first loop; fewer threads add nothing to more. */
    assert_int_equal(report->plan.findings.count, 3);
    assert_float_equal(report->plan.gain, 1 / (0.49 + 0.01 / 8 + 0.5 / 4 / 7.2), 0.03);
}

static void the_next_longest_thread_bounds_a_gain(void **state)
{
    struct report *report = new_report(*state, 8);
    add_work(report, add_thread(report), 11, 1, 2);
    add_work(report, add_thread(report), 21, 0.8, 2);
    struct finding *on = add_loop(report, 10, 4, false), *off = add_loop(report, 20, 4, false);
    report_assemble(report);
    assert_float_equal(on->gain, 1 / 0.8, 0.01);
    assert_float_equal(off->gain, 1, 0);
    assert_int_equal(off->status, STATUS_COLD);
}

static void more_threads_gain_nothing_on_a_full_machine(void **state)
{
    struct report *report = new_report(*state, 2);
    add_work(report, add_thread(report), 11, 1, 2);
    add_work(report, add_thread(report), 11, 1, 2);
    struct finding *spread = add_loop(report, 10, 1000, true);
    struct finding *faster = add_loop(report, 10, 4, false);
    report_assemble(report);
    assert_float_equal(spread->gain, 1, 0.001);
    assert_float_equal(faster->gain, 4, 0.01);
}

static void a_loop_that_must_run_in_order_is_promised_nothing(void **state)
{
    struct report *report = new_report(*state, 4);
    add_work(report, add_thread(report), 11, 1, 1);
    struct loop_entry loop = {.place = {"a.c", 10}, .last_line = 12, .parallel = PARALLEL_NO};
    list_push(report->arena, report->loops, &loop);
    report_assemble(report);
    assert_string_equal(report->findings.items[0]->rule, "run-serial");
    assert_int_equal(report->findings.items[0]->place.line, 10);
    assert_float_equal(report->findings.items[0]->gain, 1, 0);
}

static void a_quota_is_named_when_threads_crowd_into_it(void **state)
{
    struct report *report = new_report(*state, 16);
    struct run *run = report->run;
    static struct run_slice crowded = {{[STATE_RUNNING] = 0.125F, [STATE_QUEUED] = 0.875F}};
    for (int i = 0; i < 16; i++) {
        struct run_thread *thread = add_thread(report);
        add_work(report, thread, 11, 0.125, 16);
        thread->slices = &crowded;
    }
    run->cpus = run->processes.items[0]->quota = 2;
    run->slice_count = 1;
    run->busy = &run->cpus;
    report_assemble(report);
    assert_float_equal(run->model_s, 1, 0.001);
    assert_int_equal(report->findings.count, 1);
    assert_string_equal(report->findings.items[0]->rule, "run-oversubscribed");
    assert_non_null(strstr(report->findings.items[0]->notes.items[0].message, "quota is 2 CPUs"));
}

RUN_TESTS(TEST(gains_follow_amdahl), TEST(the_next_longest_thread_bounds_a_gain),
          TEST(more_threads_gain_nothing_on_a_full_machine),
          TEST(a_loop_that_must_run_in_order_is_promised_nothing),
          TEST(a_quota_is_named_when_threads_crowd_into_it))
