/* The key "run" of the JSON report. */
#include "model/run.h"
#include "tool/common/machine_json.h"
#include "tool/format/devices.h"
#include "tool/format/json.h"
#include "tool/format/probes.h"

/* An object that opens with a position. It takes over `rest`. */
static json_t *placed(const char *function, struct place place, json_t *rest)
{
    json_t *object = json_pack("{so so si}", "function", json_text(function), "file",
                               json_text(place.file), "line", place.line);
    json_object_update_new(object, rest);
    return object;
}

static json_t *at_frame(const struct run_frame *frame, json_t *rest)
{
    return placed(frame->function, frame->place, rest);
}

static json_t *json_of_thread(const struct run_thread *thread)
{
    json_t *waits = json_object();
    for (int state = STATE_LOCK; state < STATE_COUNT; state++)
        json_object_set_new(waits, thread_state_name(state), json_real(thread->seconds[state]));
    return json_pack("{si si si so si sf sf sf so sf sf si}", "rank", thread->process->rank, "pid",
                     thread->process->pid, "tid", thread->tid, "name", json_text(thread->name),
                     "count", thread->count, "run_s", thread->seconds[STATE_RUNNING], "queued_s",
                     thread->seconds[STATE_QUEUED], "wait_s", thread_wait_s(thread), "waits", waits,
                     "spin_s", thread->spin_s, "critical_s", thread->critical_s, "cpus",
                     CPU_COUNT(&thread->cpus));
}

static json_t *json_of_blame(const struct run_blame *blame)
{
    json_t *waiters = json_array();
    list_each (waiter, blame->waiters)
        json_array_append_new(
            waiters,
            at_frame(waiter->frame, json_pack("{sI sf}", "count", (json_int_t)waiter->count,
                                              "wait_s", waiter->wait_s)));
    json_t *object =
        json_pack("{so ss sf so}", "name", json_text(blame->name), "cause",
                  thread_state_name(blame->cause), "wait_s", blame->wait_s, "waiters", waiters);
    if (blame->cause == STATE_LOCK)
        json_object_set_new(object, "acquired", json_integer((json_int_t)blame->acquired));
    return at_frame(blame->frame, object);
}

static json_t *json_of_library(const struct run_library *library)
{
    json_t *callers = json_array();
    list_each (caller, library->callers)
        json_array_append_new(
            callers, at_frame(caller->frame, json_pack("{so sf}", "name", json_text(caller->entry),
                                                       "run_s", caller->run_s)));
    const struct run_module *module = library->module;
    return json_pack("{so sf sf sf so}", "path", json_text(module->path), "run_s", module->run_s,
                     "critical_s", module->critical_s, "parallelism", module->parallelism,
                     "callers", callers);
}

static json_t *json_of_function(const struct run_function *function)
{
    json_t *object = json_pack("{so so si sf sf}", "name", json_text(function->name), "file",
                               json_text(function->place.file), "line", function->place.line,
                               "run_s", function->run_s, "critical_s", function->critical_s);
    if (function->counted)
        json_object_set_new(object, "calls", json_integer((json_int_t)function->calls));
    return object;
}

static json_t *json_of_segment(const struct run_segment *segment)
{
    const struct run_thread *thread = segment->thread;
    return placed(segment->function, segment->place,
                  json_pack("{si si sf sb}", "rank", thread ? thread->process->rank : 0, "tid",
                            thread ? thread->tid : 0, "seconds", segment->seconds, "waiting",
                            segment->blocked));
}

static json_t *json_of_call(const struct run_call *call)
{
    json_t *object =
        json_pack("{si so sI sI sf sf}", "rank", call->rank, "name", json_text(call->name), "count",
                  (json_int_t)call->count, "bytes", (json_int_t)call->bytes, "total_s",
                  call->total_s, "idle_s", call->idle_s);
    return call->frame ? at_frame(call->frame, object) : object;
}

static json_t *json_of_flow(const struct run_flow *flow)
{
    return json_pack("{si si sI sI}", "from", flow->from, "to", flow->to, "count",
                     (json_int_t)flow->count, "bytes", (json_int_t)flow->bytes);
}

static json_t *json_of_clock(const struct run_clock *clock)
{
    return json_pack("{si sf sf sf}", "rank", clock->rank, "offset_s", clock->offset_s, "error_s",
                     clock->error_s, "drift_ppm", clock->drift * 1e6);
}

#define ARRAY_OF(list, item, value)                                                                \
    __extension__({                                                                                \
        json_t *array_ = json_array();                                                             \
        list_each (item, list)                                                                     \
            json_array_append_new(array_, value);                                                  \
        array_;                                                                                    \
    })

json_t *json_of_run(const struct run *run)
{
    json_t *busy = json_array();
    for (int i = 0; i < run->slice_count; i++)
        json_array_append_new(busy, json_real((int)(100 * run->busy[i] + 0.5) / 100.0));
    json_t *notes = ARRAY_OF(run->warnings, warning, json_text(*warning));
    list_each (note, run->notes)
        json_array_append_new(notes, json_text(*note));
    json_t *cpus =
        run->cpus == (int)run->cpus ? json_integer((int)run->cpus) : json_real(run->cpus);
    json_t *object = json_pack(
        "{so so sf so sf sf si sb sb sb so so so so so so so so so so so s{sf so}}", "command",
        json_text(run->command), "sampler", json_text(run->sampler), "wall_s", run->wall_s, "cpus",
        cpus, "cores_used", run->cores_used, "system_s", run->system_s, "exit_status",
        run->exit_status, "complete", run->complete, "too_short", run->too_short, "disturbed",
        run->disturbed, "notes", notes, "busy", busy, "threads",
        ARRAY_OF(run->threads, thread, json_of_thread(*thread)), "locks",
        ARRAY_OF(run->locks, lock, json_of_blame(lock)), "waits",
        ARRAY_OF(run->waits, wait, json_of_blame(wait)), "libraries",
        ARRAY_OF(run->libraries, library, json_of_library(library)), "functions",
        ARRAY_OF(run->functions, function, json_of_function(function)), "calls",
        ARRAY_OF(run->between.calls, call, json_of_call(call)), "call_sites",
        ARRAY_OF(run->between.lines, line, json_of_call(line)), "traffic",
        ARRAY_OF(run->between.flows, flow, json_of_flow(flow)), "clocks",
        ARRAY_OF(run->between.clocks, clock, json_of_clock(clock)), "critical_path", "length_s",
        run->path_s, "segments", ARRAY_OF(run->segments, segment, json_of_segment(segment)));
    json_object_set_new(object, "warnings", ARRAY_OF(run->warnings, warning, json_text(*warning)));
    json_object_set_new(object, "machine", json_of_machine(&run->machine));
    if (run->wanted_cpus > 0)
        json_object_set_new(object, "predicted_cpus", json_integer((json_int_t)run->wanted_cpus));
    probes_add_json(object, run);
    devices_add_json(object, run);
    return object;
}
