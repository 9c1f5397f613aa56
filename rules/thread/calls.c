/* The table behind calls.h. The first argument is always the attribute object or the thread. */
#include "rules/thread/calls.h"

#include <string.h>

static const struct thread_call calls[] = {
    {"", "pthread_attr_init", .kind = EVENT_INIT},
    {"", "pthread_attr_destroy", .kind = EVENT_DESTROY},
    {"", "pthread_attr_setdetachstate", EVENT_SET, .attribute = ATTRIBUTE_DETACH},
    {"", "pthread_attr_setinheritsched", EVENT_SET, .attribute = ATTRIBUTE_INHERIT},
    {"", "pthread_attr_setschedpolicy", EVENT_SET, .attribute = ATTRIBUTE_POLICY},
    {"", "pthread_attr_setschedparam", EVENT_SET, .attribute = ATTRIBUTE_PRIORITY},
    {"", "pthread_attr_setscope", EVENT_SET, .attribute = ATTRIBUTE_SCOPE},
    {"", "pthread_attr_setstacksize", EVENT_SET, .attribute = ATTRIBUTE_STACK},
    {"", "pthread_attr_setstack", EVENT_SET, .attribute = ATTRIBUTE_STACK},
    {"", "pthread_attr_setguardsize", EVENT_SET, .attribute = ATTRIBUTE_GUARD},
    {"", "pthread_attr_setaffinity_np", EVENT_SET, .attribute = ATTRIBUTE_AFFINITY},
    {"", "pthread_attr_setsigmask_np", EVENT_SET, .attribute = ATTRIBUTE_SIGNALS},
    {"", "pthread_attr_getdetachstate", .kind = EVENT_READ},
    {"", "pthread_attr_getinheritsched", .kind = EVENT_READ},
    {"", "pthread_attr_getschedpolicy", .kind = EVENT_READ},
    {"", "pthread_attr_getschedparam", .kind = EVENT_READ},
    {"", "pthread_attr_getscope", .kind = EVENT_READ},
    {"", "pthread_attr_getstacksize", .kind = EVENT_READ},
    {"", "pthread_attr_getstack", .kind = EVENT_READ},
    {"", "pthread_attr_getguardsize", .kind = EVENT_READ},
    {"", "pthread_attr_getaffinity_np", .kind = EVENT_READ},

    {"", "pthread_join", .kind = EVENT_JOIN},
    {"", "pthread_tryjoin_np", EVENT_TRY_JOIN, .may_fail = true},
    {"", "pthread_timedjoin_np", EVENT_TRY_JOIN, .may_fail = true},
    {"", "pthread_clockjoin_np", EVENT_TRY_JOIN, .may_fail = true},
    {"", "pthread_detach", .kind = EVENT_DETACH},
    {"", "pthread_setaffinity_np", .kind = EVENT_PIN},
    {"", "sched_setaffinity", .kind = EVENT_PIN},
    {"", "pthread_setschedparam", EVENT_SCHEDULE, .may_fail = true},
    {"", "sched_setscheduler", EVENT_SCHEDULE, .may_fail = true},
    {"", "pthread_cancel", EVENT_ASK, .may_fail = true},
    {"", "pthread_kill", EVENT_ASK, .may_fail = true},
    {"", "pthread_setname_np", .kind = EVENT_ASK},
    {"", "pthread_getaffinity_np", .kind = EVENT_ASK},
    {"", "pthread_getschedparam", .kind = EVENT_ASK},
    {"", "pthread_self", EVENT_SELF, .may_fail = true},

    {"", "thrd_join", .kind = EVENT_JOIN},
    {"", "thrd_detach", .kind = EVENT_DETACH},
    {"", "thrd_current", EVENT_SELF, .may_fail = true},

    {"std::thread", "join", .kind = EVENT_JOIN},
    {"std::thread", "detach", .kind = EVENT_DETACH},
    {"std::thread", "~thread", .kind = EVENT_DROP},
    {"std::thread", "joinable", EVENT_ASK, .may_fail = true},
    {"std::thread", "get_id", EVENT_ASK, .may_fail = true},
    {"std::thread", "native_handle", EVENT_ASK, .may_fail = true},
    {"std::jthread", "join", .kind = EVENT_JOIN},
    {"std::jthread", "detach", .kind = EVENT_DETACH},
    {"std::jthread", "~jthread", .kind = EVENT_DROP},
    {"std::jthread", "joinable", EVENT_ASK, .may_fail = true},
    {"std::jthread", "native_handle", EVENT_ASK, .may_fail = true},
    {"std::future", "get", EVENT_JOIN, .may_fail = true},
    {"std::__basic_future", "wait", .kind = EVENT_JOIN},
    {"std::future", "~future", .kind = EVENT_DROP},
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

const struct thread_call *thread_call_find(const struct value *call)
{
    const struct function *callee = call->op == OP_CALL ? call->function : NULL;
    if (!callee || (!callee->system && callee->blocks.count))
        return NULL;
    for (int i = 0; i < COUNT_OF(calls); i++)
        if (callee->name[0] == calls[i].name[0] &&
            function_is(callee, calls[i].scope, calls[i].name))
            return call->operand_count || calls[i].kind == EVENT_SELF ? &calls[i] : NULL;
    return NULL;
}

const char *attribute_name(enum attribute attribute)
{
    static const char *const names[] = {
        [ATTRIBUTE_DETACH] = "detach state",      [ATTRIBUTE_INHERIT] = "source of the scheduling",
        [ATTRIBUTE_POLICY] = "scheduling policy", [ATTRIBUTE_PRIORITY] = "priority",
        [ATTRIBUTE_SCOPE] = "contention scope",   [ATTRIBUTE_STACK] = "stack size",
        [ATTRIBUTE_GUARD] = "guard size",         [ATTRIBUTE_AFFINITY] = "CPU affinity",
        [ATTRIBUTE_SIGNALS] = "signal mask",
    };
    return names[attribute];
}

bool call_synchronizes(const struct value *call)
{
    static const char *const prefixes[] = {
        "pthread_mutex_",
        "pthread_cond_",
        "pthread_barrier_",
        "pthread_spin_",
        "pthread_rwlock_",
        "sem_",
        "mtx_",
        "cnd_",
        "__atomic_",
        "__sync_",
        "syscall",
        "sigwait",
        "GOMP_barrier",
        "omp_set_lock",
    };
    static const char *const scopes[] = {
        "std::condition_variable",
        "std::future",
        "std::__basic_future",
        "std::promise",
        "std::latch",
        "std::barrier",
        "std::counting_semaphore",
    };
    const struct function *callee = call->function;
    if (strstr(callee->name, "_init") || strstr(callee->name, "_destroy"))
        return false;
    for (int i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(callee->name, prefixes[i]))
            return true;
    for (int i = 0; i < COUNT_OF(scopes); i++)
        if (starts_with(callee->scope, scopes[i]))
            return true;
    return false;
}
