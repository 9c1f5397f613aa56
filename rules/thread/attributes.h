/* What an attribute object, a scheduling parameter or a CPU set holds when a call takes it. */
#ifndef PARADVISE_THREAD_ATTRIBUTES_H
#define PARADVISE_THREAD_ATTRIBUTES_H

#include "rules/thread/flow.h"

enum { CREATE_DETACHED = 1, EXPLICIT_SCHED = 1, SCOPE_PROCESS = 1 };

/* Where one attribute may have got its value. */
struct setting {
    event_list setters;
    struct event *init; /* one that leaves the default on some path, or null */
    bool unknown;       /* code that cannot be followed may have set it too */
};

struct setting setting_at(const struct event *use, enum attribute attribute);
/* Whether it has that one value on every path. Each default that matters here is 0. */
bool setting_is(struct setting setting, int64_t value);

/* The starts that may take the value of a setter. */
struct reach {
    event_list applies;
    bool unknown; /* there may be others */
};
struct reach setter_reach(const struct event *setter);

/* Whether the event may change the attribute object at `use` in a way that cannot be followed. */
bool may_change(const struct event *event, const struct event *use, bool owned);

bool event_argument(const struct event *event, int position, int64_t *number);
/* The priority in the sched_param that is the call's last argument. */
bool event_priority(const struct event *event, int64_t *priority);
/* Whether a setter stores what pthread_attr_init() has stored already. */
bool sets_default(const struct event *setter);
bool write_clears(const struct event *write);

/* Whether the program expects that the setter may be refused: it tests for one error, or tries
   another value. */
bool refusal_is_handled(const struct event *setter);
bool result_is_used(const struct event *event);

/* The CPU set that is the call's last argument. */
struct cpu_set {
    enum { CPUS_OTHER, CPUS_NONE, CPUS_ONE } count;
    struct event *added; /* the store of the one CPU_SET */
};
struct cpu_set event_cpu_set(const struct event *event);
/* Whether the one CPU is the same in each iteration of the loop, or always if that is null. */
bool cpu_is_fixed(struct cpu_set set, struct loop *loop);
/* "CPU 3", or "one CPU". */
const char *cpu_name(struct cpu_set set);

#endif
