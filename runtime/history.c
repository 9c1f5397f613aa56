#include "runtime/history.h"

#include <stddef.h>
#include <string.h>

static bool add_to_equal(struct stretch *stretches, uint32_t count, const struct stretch *stretch)
{
    for (struct stretch *at = stretches + count; at-- > stretches;)
        if (at->site == stretch->site && at->lane == stretch->lane &&
            at->blocked == stretch->blocked) {
            at->ns += stretch->ns;
            return true;
        }
    return false;
}

/* Makes room in a full history, and returns its new count. */
static uint32_t blur_shortest(struct stretch *stretches)
{
    enum { LAST = HISTORY_STRETCHES - 1 };
    for (;;) {
        struct stretch *shortest = NULL;
        for (struct stretch *at = stretches; at <= stretches + LAST; at++)
            if (at->site != ANY_SITE && (!shortest || at->ns < shortest->ns))
                shortest = at;
        if (!shortest)
            return LAST;
        struct stretch blurred = *shortest;
        *shortest = stretches[LAST];
        if (blurred.lane == ANY_LANE)
            blurred.site = ANY_SITE;
        blurred.lane = ANY_LANE;
        if (add_to_equal(stretches, LAST, &blurred))
            return LAST;
        stretches[LAST] = blurred;
    }
}

void history_add(struct history *history, struct stretch stretch)
{
    if (!stretch.ns)
        return;
    *(stretch.blocked ? &history->blocked_ns : &history->running_ns) += stretch.ns;
    uint32_t count = history_count(history);
    if (add_to_equal(history->stretches, count, &stretch))
        return;
    if (count == HISTORY_STRETCHES)
        count = blur_shortest(history->stretches);
    history->stretches[count] = stretch;
    history->count = count + 1;
}

/* Sleep counts only as far as it kept the other side waiting. A thread that polls until the work is
   done sleeps for as long as the worker computes, yet ends just after it, and must not win. */
static uint64_t weight(const struct history *history, const struct history *other)
{
    if (history->blocked_ns <= other->blocked_ns || history->ended <= other->ended)
        return history->running_ns;
    uint64_t extra = history->blocked_ns - other->blocked_ns;
    uint64_t credit = 4 * (history->ended - other->ended);
    return history->running_ns + (extra < credit ? extra : credit);
}

bool history_longer(const struct history *a, const struct history *b)
{
    uint64_t left = weight(a, b), right = weight(b, a);
    return left != right ? left > right : a->ended > b->ended;
}

void history_copy(struct history *to, const struct history *from)
{
    uint32_t count = history_count(from);
    memmove(to, from, offsetof(struct history, stretches) + count * sizeof(struct stretch));
    to->count = count;
}
