/* A traced run in the Trace Event format, which Perfetto and chrome://tracing open. Processes and
   threads are numbered here, since those of different machines can share an id. */
#include "rules/model/run.h"
#include "tool/format/format.h"
#include "tool/format/json.h"

#include <glib.h>
#include <math.h>

struct trace {
    struct arena *arena;
    FILE *out;
    struct map numbers;
    bool started;
};

static int number_of(struct trace *trace, const void *owner)
{
    void **number = map_at(trace->arena, &trace->numbers, (uintptr_t)owner);
    *number = *number ? *number : (void *)trace->numbers.count;
    return (int)(intptr_t)*number;
}

static void emit(struct trace *trace, json_t *event)
{
    json_print_item(trace->out, !trace->started, event);
    trace->started = true;
}

static void emit_name(struct trace *trace, const char *kind, const void *process,
                      const void *thread, const char *name)
{
    int pid = number_of(trace, process), tid = number_of(trace, thread);
    emit(trace, json_pack("{ss ss si si s{so}}", "ph", "M", "name", kind, "pid", pid, "tid", tid,
                          "args", "name", json_text(name)));
}

/* Ends are rounded before the length is taken, so that spans that touch do not overlap. */
static void emit_span(struct trace *trace, const struct run_thread *thread, const char *name,
                      const char *category, double start_s, double end_s, json_t *arguments)
{
    json_int_t start = llround(1e6 * start_s), end = llround(1e6 * end_s);
    emit(trace,
         json_pack("{ss so ss si si sI sI so}", "ph", "X", "name", json_text(name), "cat", category,
                   "pid", number_of(trace, thread->process), "tid", number_of(trace, thread), "ts",
                   start, "dur", MAX(end - start, 0), "args", arguments));
}

static void emit_event(struct trace *trace, const struct run_event *event)
{
    const struct run_site *site = event->site;
    const struct run_frame *frame = stack_user_frame(&site->stack);
    json_t *arguments = json_pack("{so so si}", "function", json_text(frame->function), "file",
                                  json_text(frame->place.file), "line", frame->place.line);
    if (site->peer >= 0)
        json_object_set_new(arguments, "peer", json_integer(site->peer));
    emit_span(trace, event->thread, site->name, thread_state_name(site->cause), event->start_s,
              event->end_s, arguments);
}

const char *perfetto_refusal(const struct report *report)
{
    return report->run && report->run->traced
               ? NULL
               : "the perfetto format needs a profile from 'paradvise run --trace'";
}

void write_perfetto(const struct output *output)
{
    const struct run *run = output->report->run;
    struct trace trace = {.arena = output->report->arena, .out = output->out};
    fputs("{\"displayTimeUnit\": \"ms\", \"traceEvents\": [", output->out);

    list_each (process, run->processes)
        emit_name(&trace, "process_name", *process, *process,
                  arena_format(trace.arena, "%s (rank %d, pid %d)", (*process)->program,
                               (*process)->rank, (*process)->pid));
    list_each (thread, run->threads)
        emit_name(&trace, "thread_name", (*thread)->process, *thread,
                  arena_format(trace.arena, "%s (tid %d)", (*thread)->name, (*thread)->tid));
    list_each (event, run->events)
        emit_event(&trace, event);

    emit_name(&trace, "process_name", run, run, "whole run");
    for (int i = 0; i < run->slice_count; i++)
        emit(&trace,
             json_pack("{ss ss si si sI s{sf}}", "ph", "C", "name", "cores at work", "pid",
                       number_of(&trace, run), "tid", number_of(&trace, run), "ts",
                       (json_int_t)llround(1e6 * i * run->slice_s), "args", "cores", run->busy[i]));
    fputs("\n]}\n", output->out);
}
