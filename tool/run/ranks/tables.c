/* Sums the listed sites: by rank and function, by line, and by pair of ranks. */
#include "tool/run/ranks/merge.h"

#include <stdlib.h>
#include <string.h>

static void add_call(struct merge *merge, struct map *rows, run_call_list *calls,
                     const struct run_site *site, bool by_line)
{
    int rank = site->process->rank;
    int *number =
        ENTRY(merge, rows, int, rank, site_name_key(site), by_line ? site_line_key(site) : 0);
    if (!*number) {
        list_push(merge->arena, *calls,
                  (struct run_call){rank, site->name,
                                    .frame = by_line ? stack_user_frame(&site->stack) : NULL});
        *number = calls->count;
    }
    struct run_call *call = &calls->items[*number - 1];
    call->count += role_is_action(site->role) ? 0 : site->count;
    call->bytes += site->bytes;
    call->total_s += site->total_s;
    call->idle_s += site->wait_s;
}

static void add_flow(struct merge *merge, struct map *rows, const struct run_site *site)
{
    struct run_ranks *between = &merge->run->between;
    bool gets = site->role == ROLE_GET;
    if (site->peer < 0 || site->peer >= merge->run->ranks ||
        (!gets && site->role != ROLE_SEND && site->role != ROLE_PUT))
        return;
    struct run_flow flow = {.from = gets ? site->peer : site->process->rank,
                            .to = gets ? site->process->rank : site->peer};
    int *number = ENTRY(merge, rows, int, flow.from, flow.to);
    if (!*number) {
        list_push(merge->arena, between->flows, flow);
        *number = between->flows.count;
    }
    between->flows.items[*number - 1].count += site->count;
    between->flows.items[*number - 1].bytes += site->bytes;
}

static int by_rank(const void *left, const void *right)
{
    const struct run_call *a = left, *b = right;
    int order = COMPARE(a->rank, b->rank);
    order = order ? order : COMPARE(b->total_s, a->total_s);
    return order ? order : strcmp(a->name, b->name);
}

static int by_pair(const void *left, const void *right)
{
    const struct run_flow *a = left, *b = right;
    return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(a->to, b->to);
}

void tables_build(struct merge *merge)
{
    struct run_ranks *between = &merge->run->between;
    struct map calls = {0}, lines = {0}, flows = {0};
    list_each (entry, merge->run->sites) {
        const struct run_site *site = *entry;
        if (!site->listed || site->blamed || (!site->count && site->wait_s == 0))
            continue;
        add_call(merge, &calls, &between->calls, site, false);
        add_call(merge, &lines, &between->lines, site, true);
        add_flow(merge, &flows, site);
    }
    list_sort(between->calls, by_rank);
    list_sort(between->lines, by_rank);
    list_sort(between->flows, by_pair);
}
