#include "runtime/abi/clock.h"

#include <stdbool.h>
#include <time.h>

/* On a crowded machine most trips wait for a CPU. They go on until two of these hold: there were
   enough, one was quick, and patience has run out; or until the limit. */
enum { TRIPS = 100, QUICK_TRIP_NS = 10000, PATIENCE_NS = 100000000, LIMIT_NS = 500000000 };

enum question { ASK_TIME = 1, ASK_ERROR, ASK_ORIGIN };

static int64_t now(const struct clock_link *link)
{
    if (link->now)
        return link->now(link->context);
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static int64_t ask(const struct clock_link *link, int parent, int round, enum question question)
{
    link->send(link->context, parent, round, question);
    return link->receive(link->context, parent, round);
}

static struct clock_reading read_parent(const struct clock_link *link, int parent, int round)
{
    struct clock_reading best = {0};
    int64_t inherited = ask(link, parent, round, ASK_ERROR); /* this also waits for its turn */
    int64_t begun = now(link), quickest = INT64_MAX;
    for (int trips = 1;; trips++) {
        int64_t asked = now(link), answer = ask(link, parent, round, ASK_TIME), back = now(link);
        if (back - asked < quickest) {
            quickest = back - asked;
            best.at = asked + quickest / 2;
            best.offset = best.at - answer;
        }
        int reasons = (trips >= TRIPS) + (quickest <= QUICK_TRIP_NS) + (back - begun > PATIENCE_NS);
        if (reasons >= 2 || back - begun > LIMIT_NS)
            break;
    }
    best.error = inherited + quickest / 2 + 1;
    best.origin = ask(link, parent, round, ASK_ORIGIN);
    return best;
}

static void answer_child(const struct clock_link *link, int child, int round,
                         const struct clock_reading *own)
{
    for (bool last = false; !last;) {
        int64_t question = link->receive(link->context, child, round);
        last = question == ASK_ORIGIN;
        link->send(link->context, child, round,
                   question == ASK_TIME ? now(link) - own->offset
                   : last               ? own->origin
                                        : own->error);
    }
}

struct clock_reading clock_synchronize(const struct clock_link *link)
{
    struct clock_reading own = {.at = now(link)};
    own.origin = own.at;
    for (int round = 0; round < CLOCK_ROUNDS; round++) {
        int step = 1 << round;
        if (link->rank / step == 1)
            own = read_parent(link, link->rank - step, round);
        else if (link->rank < step && step < link->size - link->rank)
            answer_child(link, link->rank + step, round, &own);
    }
    return own;
}

double clock_offset_at(const struct clock_reading *first, const struct clock_reading *last,
                       double at)
{
    double span = (double)last->at - (double)first->at;
    double change = (double)last->offset - (double)first->offset;
    if (span <= 0)
        return (double)first->offset;
    /* Beyond the readings the offset is held: their errors would grow with the distance. */
    double part = (at - (double)first->at) / span;
    return (double)first->offset + change * (part < 0 ? 0 : part > 1 ? 1 : part);
}
