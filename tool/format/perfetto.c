/* A traced run in the Trace Event format, which Perfetto and chrome://tracing open. Processes and
   threads are numbered here, since those of different machines can share an id. */
#include "model/run.h"
#include "tool/format/devices.h"
#include "tool/format/format.h"
#include "tool/format/json.h"

#include <glib.h>
#include <math.h>

struct trace {
    struct arena *arena;
    FILE *out;
    struct map numbers;
    bool started;
    json_int_t messages;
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

/* An arrow from the call that sent each message to the call that received it. */
static void emit_messages(struct trace *trace, const struct run_event *event)
{
    for (int i = 0; i < event->mark_count; i++) {
        const struct run_mark *mark = &event->marks[i];
        if (mark->is.role != ROLE_SEND || !mark->partner)
            continue;
        const struct run_thread *from = mark->thread, *to = mark->partner->thread;
        json_int_t id = ++trace->messages;
        emit(trace,
             json_pack("{ss ss ss sI si si sI}", "ph", "s", "name", "message", "cat", "message",
                       "id", id, "pid", number_of(trace, from->process), "tid",
                       number_of(trace, from), "ts", (json_int_t)llround(1e6 * mark->start_s)));
        emit(trace, json_pack("{ss ss ss ss sI si si sI}", "ph", "f", "bp", "e", "name", "message",
                              "cat", "message", "id", id, "pid", number_of(trace, to->process),
                              "tid", number_of(trace, to), "ts",
                              (json_int_t)llround(1e6 * mark->partner->end_s)));
    }
}

/* The critical path is a track of the whole run, and the traffic matrix an instant at its start. */
static void emit_between_ranks(struct trace *trace, const struct run *run)
{
    const struct run_ranks *between = &run->between;
    int whole = number_of(trace, run), path = number_of(trace, &between->legs);
    if (between->legs.count)
        emit_name(trace, "thread_name", run, &between->legs, "critical path");
    list_each (leg, between->legs) {
        json_int_t start = llround(1e6 * leg->start_s), end = llround(1e6 * leg->end_s);
        if (end > start)
            emit(trace, json_pack("{ss so ss si si sI sI s{si}}", "ph", "X", "name",
                                  json_sprintf("rank %d", leg->thread->process->rank), "cat",
                                  "path", "pid", whole, "tid", path, "ts", start, "dur",
                                  end - start, "args", "thread", leg->thread->tid));
    }
    json_auto_t *bytes = json_object();
    list_each (flow, between->flows) {
        g_autofree char *pair = g_strdup_printf("bytes from %d to %d", flow->from, flow->to);
        json_object_set_new(bytes, pair, json_integer((json_int_t)flow->bytes));
    }
    if (between->flows.count)
        emit(trace,
             json_pack("{ss ss ss si si si sO}", "ph", "i", "s", "p", "name", "traffic matrix",
                       "pid", whole, "tid", whole, "ts", 0, "args", bytes));
}

static void emit_device(struct trace *trace, const struct device *device)
{
    struct run_thread *track = arena_new(trace->arena, struct run_thread);
    track->process = (struct run_process *)device->process;
    emit_name(trace, "thread_name", track->process, track, "device");
    for (uint64_t i = 0; i < MIN(device->table->span_count, DEVICE_SPANS); i++) {
        const struct device_span *span = &device->table->spans[i];
        emit_span(trace, track, arena_format(trace->arena, "%.*s", DEVICE_NAME_BYTES, span->name),
                  "device", device->origin_s + (double)span->start / 1e9,
                  device->origin_s + (double)span->end / 1e9, json_object());
    }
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
    list_each (event, run->events)
        emit_messages(&trace, event);
    device_list devices = devices_of(trace.arena, run);
    list_each (device, devices)
        emit_device(&trace, device);

    emit_name(&trace, "process_name", run, run, "whole run");
    emit_between_ranks(&trace, run);
    for (int i = 0; i < run->slice_count; i++)
        emit(&trace,
             json_pack("{ss ss si si sI s{sf}}", "ph", "C", "name", "cores at work", "pid",
                       number_of(&trace, run), "tid", number_of(&trace, run), "ts",
                       (json_int_t)llround(1e6 * i * run->slice_s), "args", "cores", run->busy[i]));
    fputs("\n]}\n", output->out);
}
