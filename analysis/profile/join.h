/* How frames meet findings and loops, and what else the rules of a run share. */
#ifndef PARADVISE_RUN_JOIN_H
#define PARADVISE_RUN_JOIN_H

#include "analysis/profile/gain.h"
#include "model/report.h"

/* Less than this is not worth a finding of its own. */
#define WORTHWHILE_GAIN 1.03

/* On a busy machine, a thread that has lost its CPU also keeps the others waiting. */
static inline double least_gain_from_waits(const struct run *run)
{
    return run->disturbed ? 1.15 : WORTHWHILE_GAIN;
}

/* Without its class or namespace. */
const char *function_own_name(const char *name);

/* Whether it is code with records, but built without -g. */
bool frame_lacks_lines(const struct run_frame *frame);

/* Whether the frame lies in those lines of the place's file. */
bool frame_within(struct report *report, const struct run_frame *frame, struct place place,
                  int first_line, int last_line);

/* The same for the lines that a finding is about, or for its function if there are no lines. */
bool frame_in_finding(struct report *report, const struct run_frame *frame,
                      const struct finding *finding);

/* The outermost loop of the frame's function around it, or null. With `parallel`, only a loop that
   is already parallel counts. */
const struct loop_entry *loop_around(struct report *report, const struct run_frame *frame,
                                     bool parallel);

/* Confirms the static finding of that rule whose lines hold the frame. Null if there is none. */
struct finding *finding_confirm(struct report *report, const char *rule,
                                const struct run_frame *frame, double gain);

/* Adds a finding that only the run showed. */
struct finding *finding_measure(struct report *report, const char *rule,
                                const struct run_frame *frame, double gain, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* Whether it calls a function of another module whose name holds that text. */
bool frame_calls(const struct run_frame *frame, const char *part);

/* Whether it is a call that takes or releases a lock. */
bool frame_is_locking(const struct run_frame *frame);

void samples_explain(const sample_list *samples);
double samples_cost(const sample_list *samples);

/* The threads that have a fair part of the samples. */
int samples_threads(struct arena *arena, const sample_list *samples);

/* That share of the run, in percent. */
int percent_of_run(const struct run *run, double seconds);

/* "1.25 s", "40 ms" */
const char *duration_text(struct arena *arena, double seconds);

#endif
