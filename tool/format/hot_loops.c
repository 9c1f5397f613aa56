#include "tool/format/hot_loops.h"

#include "analysis/profile/join.h"

#include <math.h>
#include <stdlib.h>

enum { ROWS = 6 };
static const double HOT_SHARE = 0.02;

bool loop_is_hot(const struct report *report, const struct loop_entry *loop)
{
    return loop->run && !report->run->too_short && loop->run->own_s > 0 &&
           loop->run->own_s >= HOT_SHARE * report->run->sampled_s;
}

const char *gain_text(struct arena *arena, const struct finding *finding)
{
    return finding_has_range(finding)
               ? arena_format(arena, "%.2fx to %.2fx", finding->gain, finding->gain_at_most)
               : arena_format(arena, "%.2fx", finding->gain);
}

static const char *against_vectors(struct arena *arena, const struct loop_entry *loop)
{
    const struct loop_run *run = loop->run;
    const struct finding *obstacle = run->against_vectors;
    if (run->limit == LIMIT_MEMORY)
        return "it waits for memory";
    if (obstacle && obstacle->speedup > 1 && obstacle->notes.count)
        return list_last(obstacle->notes).message;
    if (run->limit == LIMIT_LATENCY && run->copies.items[0]->shape.chases)
        return "each iteration waits for a load that the one before chose";
    if (obstacle)
        return arena_format(arena, "nothing removes its obstacle to vectors [%s]", obstacle->rule);
    return loop_is_vectorized(loop) ? "it is vectorized" : "no way to vectorize it was found";
}

static const char *against_threads(const struct report *report, const struct loop_entry *loop)
{
    const struct finding *futile = loop->run->against_threads;
    if (loop->run->company_s > loop->run->own_s / 2)
        return "it runs in threads already";
    if (report->run->cpus < 2 && report->run->wanted_cpus < 2)
        return "the run had one CPU";
    if (futile && futile->notes.count)
        return list_last(futile->notes).message;
    if (loop->parallel == PARALLEL_NO || loop->parallel == PARALLEL_UNKNOWN)
        return arena_format(report->arena, "it %s run in threads%s%s",
                            loop->parallel == PARALLEL_NO ? "cannot" : "is not known to be safe to",
                            loop->reason ? ": " : "", loop->reason ? loop->reason : "");
    return "no loop around it was found to repay a team of threads";
}

const char *why_no_gain(struct report *report, const struct loop_entry *loop)
{
    if (loop->run->advice)
        return NULL;
    if (loop->run->critical_s < loop->run->own_s / 10)
        return "nothing waits for it";
    return arena_format(report->arena, "%s, and %s", against_vectors(report->arena, loop),
                        against_threads(report, loop));
}

static int by_own_time(const void *left, const void *right)
{
    const struct loop_entry *a = *(void *const *)left, *b = *(void *const *)right;
    return COMPARE(b->run->own_s, a->run->own_s);
}

/* An estimate gets two digits. */
static const char *count_text(struct arena *arena, double count, bool exact)
{
    double unit = exact ? 1 : fmax(1, pow(10, floor(log10(fmax(count, 1))) - 1));
    if (count <= 0)
        return "-";
    return count >= 1e7 ? arena_format(arena, "%.1e", count)
                        : arena_format(arena, "%.0f", round(count / unit) * unit);
}

static const struct finding *first_obstacle(struct report *report, const struct loop_entry *loop)
{
    const finding_list *lists[] = {&report->findings, &report->minor};
    for (int i = 0; i < COUNT_OF(lists); i++)
        list_each (finding, *lists[i])
            if ((*finding)->keeps_scalar && !(*finding)->order &&
                (*finding)->place.line == loop->place.line &&
                (*finding)->place.column == loop->place.column &&
                report_source(report, (*finding)->place.file) ==
                    report_source(report, loop->place.file))
                return *finding;
    return NULL;
}

static void print_row(const struct console *console, struct report *report,
                      const struct loop_entry *loop)
{
    struct arena *arena = report->arena;
    const struct loop_run *run = loop->run;
    console_print(
        console, STYLE_PLAIN, "%5.0f%% %5.0f%%  %-8.8s %-9s %-8s %8s %8s  ",
        100 * run->own_s / report->run->sampled_s, 100 * run->share, loop_fate_name(loop->fate),
        parallelism_name(loop->parallel), run->limit ? loop_limit_name(run->limit) : "-",
        count_text(arena, run->entries, run->counted), count_text(arena, run->trips, run->counted));
    console_print(console, STYLE_BOLD, "%s:%d", loop->place.file, loop->place.line);
    console_print(console, STYLE_PLAIN, " in %s\n", loop->function ? loop->function : "?");
    const struct finding *obstacle = first_obstacle(report, loop), *advice = run->advice;
    if (obstacle && obstacle != advice)
        console_print(console, STYLE_FAINT, "%15s%s\n", "", obstacle->message);
    if (!advice)
        console_print(console, STYLE_FAINT, "%15snothing to gain here, because %s\n", "",
                      why_no_gain(report, loop));
    else if (advice->place.file)
        console_print(console, STYLE_GOOD, "%15ssee %s at %s:%d: %s\n", "", advice->rule,
                      advice->place.file, advice->place.line, gain_text(arena, advice));
}

void print_hot_loops(const struct console *console, struct report *report, bool all)
{
    const struct run *run = report->run;
    LIST(const struct loop_entry *) loops = {0};
    double in_loops_s = 0;
    list_each (loop, report->loops)
        if ((*loop)->run && (*loop)->run->own_s > 0) {
            list_push(report->arena, loops, *loop);
            in_loops_s += (*loop)->run->own_s;
        }
    if (!loops.count || run->too_short)
        return;
    list_sort(loops, by_own_time);
    console_print(console, STYLE_BOLD,
                  "Loops, by CPU time: their own, and with the loops inside\n");
    console_print(console, STYLE_FAINT, "%6s %6s  %-8s %-9s %-8s %8s %8s\n", "own", "total", "fate",
                  "parallel", "limit", "entries", "trips");
    int shown = 0;
    double rest_s = in_loops_s;
    for (; shown < loops.count &&
           (all || !shown || (shown < ROWS && loop_is_hot(report, loops.items[shown])));
         shown++) {
        print_row(console, report, loops.items[shown]);
        rest_s -= loops.items[shown]->run->own_s;
    }
    if (shown < loops.count)
        console_print(console, STYLE_PLAIN, "%5.0f%% %7s in %d other loop%s\n",
                      100 * fmax(0, rest_s) / run->sampled_s, "", loops.count - shown,
                      plural(loops.count - shown));
    if (run->sampled_s - in_loops_s >= 0.005 * run->sampled_s)
        console_print(console, STYLE_PLAIN, "%5.0f%% %7s outside the loops that have records\n",
                      100 * (1 - in_loops_s / run->sampled_s), "");
    console_print(console, STYLE_PLAIN, "\n");
}
