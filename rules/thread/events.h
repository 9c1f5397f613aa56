/* For flow.c: turns the values of a function into events. */
#ifndef PARADVISE_THREAD_EVENTS_H
#define PARADVISE_THREAD_EVENTS_H

#include "rules/thread/flow.h"

void flow_collect_events(struct flow *flow);

#endif
