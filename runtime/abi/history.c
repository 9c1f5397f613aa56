#include "runtime/abi/history.h"

#include <stddef.h>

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

struct totals {
    uint64_t running_ns, blocked_ns, ended;
};

static struct totals totals_of(const struct history *history)
{
    return (struct totals){PEEK(history->running_ns), PEEK(history->blocked_ns),
                           PEEK(history->ended)};
}

/* Sleep counts only as far as it kept the other side waiting. A thread that polls until the work is
   done sleeps for as long as the worker computes, yet ends just after it, and must not win. */
static uint64_t weight(const struct totals *history, const struct totals *other)
{
    if (history->blocked_ns <= other->blocked_ns || history->ended <= other->ended)
        return history->running_ns;
    uint64_t extra = history->blocked_ns - other->blocked_ns;
    uint64_t credit = 4 * (history->ended - other->ended);
    return history->running_ns + (extra < credit ? extra : credit);
}

bool history_longer(const struct history *a, const struct history *b)
{
    struct totals of_a = totals_of(a), of_b = totals_of(b);
    uint64_t left = weight(&of_a, &of_b), right = weight(&of_b, &of_a);
    return left != right ? left > right : of_a.ended > of_b.ended;
}

void history_copy(struct history *to, const struct history *from)
{
    typedef uint64_t __attribute__((may_alias)) word;
    uint32_t count = history_count(from);
    POKE(to->running_ns, PEEK(from->running_ns));
    POKE(to->blocked_ns, PEEK(from->blocked_ns));
    POKE(to->ended, PEEK(from->ended));
    POKE(to->count, count);
    const word *source = (const word *)from->stretches;
    word *target = (word *)to->stretches;
    for (size_t i = 0; i < count * sizeof(struct stretch) / sizeof(word); i++)
        POKE(target[i], PEEK(source[i]));
}
