#include "tool/run/loop_json.h"

#include "tool/run/code/shape.h"

#include <math.h>

static const double LARGEST = 1e18;

// clang-format off
#define NUMBER(name, member) {name, offsetof(struct code_loop, member)}
#define MIX(prefix, mix) \
    NUMBER(prefix "instructions", mix.instructions), NUMBER(prefix "loads", mix.loads), \
    NUMBER(prefix "stores", mix.stores), NUMBER(prefix "arithmetic", mix.arithmetic), \
    NUMBER(prefix "divisions", mix.divisions), \
    NUMBER(prefix "integer_divisions", mix.integer_divisions), \
    NUMBER(prefix "gathers", mix.gathers), NUMBER(prefix "branches", mix.branches), \
    NUMBER(prefix "calls", mix.calls)
#define TRAFFIC(prefix, traffic) \
    NUMBER(prefix "read", traffic.read), NUMBER(prefix "updated", traffic.updated)

/* One that is 0 is left out. */
static const struct number {
    const char *name;
    size_t offset;
} numbers[] = {
    NUMBER("seconds", seconds), NUMBER("trips", trips), NUMBER("visits", visits),
    NUMBER("entry_s", entry_s), NUMBER("entry_error_s", entry_error_s),
    NUMBER("caller_share", caller_share), NUMBER("lanes", shape.lanes),
    NUMBER("vector_bytes", shape.vector_bytes), NUMBER("chain_adds", shape.chain_adds),
    NUMBER("chain_cycles", shape.chain_cycles), MIX("", shape.all), MIX("warm_", warm),
    TRAFFIC("used_", shape.used), TRAFFIC("near_", near), TRAFFIC("far_", far)};
// clang-format on

static struct traffic mean_of(struct traffic sum, int count)
{
    return count ? (struct traffic){sum.read / count, sum.updated / count} : sum;
}

json_t *json_of_watched_loop(struct watched_loop *watched)
{
    if (watched->samples >= 4 * watched->shaped_at) {
        watched->shape = loop_shape(watched->flow, &watched->induction);
        watched->shaped_at = watched->samples;
    }
    struct code_loop loop = {.shape = watched->shape,
                             .warm = loop_warm_mix(watched->flow, &watched->induction),
                             .near = mean_of(watched->near, watched->walks),
                             .far = mean_of(watched->far, watched->walks),
                             .seconds = watched->ns / 1e9,
                             .trips = watched_trips(watched),
                             .visits = watched_visits(watched),
                             .caller_share =
                                 watched_caller(watched) ? watched->call_ns / watched->ns : 0};
    loop.entry_s = watched_entry_ns(watched, &loop.entry_error_s) / 1e9;
    loop.entry_error_s /= 1e9;
    loop.shape.used = mean_of(watched->used, watched->walks);
    struct address_range ranges[KEPT_ADDRESSES];
    json_t *walked = json_array();
    for (int i = 0, count = watched_ranges(watched, ranges); i < count; i++)
        if (ranges[i].end < INT64_MAX)
            json_array_append_new(
                walked, json_pack("[II]", (json_int_t)ranges[i].start, (json_int_t)ranges[i].end));
    json_t *object = json_pack("{sb sb sb so}", "innermost", watched->flow->innermost, "topmost",
                               watched->topmost_samples >= 0.9 * watched->samples, "chases",
                               loop.shape.chases, "ranges", walked);
    for (const struct number *number = numbers; number < numbers + COUNT_OF(numbers); number++) {
        double value = *(const double *)((const char *)&loop + number->offset);
        if (value > 0)
            json_object_set_new(object, number->name, json_real(fmin(value, LARGEST)));
    }
    return object;
}

const char *code_loop_from_json(struct arena *arena, const json_t *object, struct code_loop *loop)
{
    for (const struct number *number = numbers; number < numbers + COUNT_OF(numbers); number++) {
        const json_t *stored = json_object_get(object, number->name);
        double value = json_number_value(stored);
        if (stored && (value < 1 / LARGEST || value > LARGEST))
            return number->name;
        *(double *)((char *)loop + number->offset) = value;
    }
    loop->innermost = json_is_true(json_object_get(object, "innermost"));
    loop->topmost = json_is_true(json_object_get(object, "topmost"));
    loop->shape.chases = json_is_true(json_object_get(object, "chases"));
    size_t i;
    json_t *range;
    json_array_foreach (json_object_get(object, "ranges"), i, range) {
        json_int_t start = json_integer_value(json_array_get(range, 0));
        json_int_t end = json_integer_value(json_array_get(range, 1));
        if (start < 0 || end < start || i >= KEPT_ADDRESSES)
            return "ranges";
        list_push(arena, loop->ranges, (struct address_range){start, end});
    }
    return NULL;
}
