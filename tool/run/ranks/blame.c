/* Charges each wait to the call, on another rank, that ended it. A trace says which call that was.
   Without one it is inferred from the sites' totals and from the moments of their last calls. */
#include "tool/run/ranks/merge.h"

#include <math.h>
#include <stdlib.h>

static const double SHORTEST_BLAMED_S = 1e-6;

typedef LIST(struct run_site *) site_list;

struct blaming {
    struct merge *merge;
    struct map entries, actions;
    site_list added;
};

static void charge(struct blaming *blaming, const struct run_site *waiter, enum role role,
                   struct run_site *culprit, uint64_t count, double wait_s)
{
    struct merge *merge = blaming->merge;
    if (wait_s < SHORTEST_BLAMED_S)
        return;
    struct run_site **entry = ENTRY(merge, &blaming->entries, struct run_site *, (uintptr_t)waiter,
                                    (uintptr_t)culprit, role);
    if (!*entry) {
        *entry = arena_new(merge->arena, struct run_site);
        **entry = (struct run_site){.process = waiter->process,
                                    .name = waiter->name,
                                    .cause = waiter->cause,
                                    .stack = waiter->stack,
                                    .role = role,
                                    .peer = culprit->process->rank,
                                    .blamed = culprit};
        list_push(merge->scratch, blaming->added, *entry);
    }
    (*entry)->count += count;
    (*entry)->wait_s += wait_s;
}

static void add_entries(struct blaming *blaming)
{
    list_append(blaming->merge->arena, blaming->merge->run->sites, blaming->added);
}

static bool is_wait(const struct run_site *site)
{
    return site->listed && site->role >= ROLE_AWAIT_SENDER && site->role <= ROLE_AWAIT_GROUP;
}

/* Where the site of a call's actions is kept: the one with the most work before it. */
static struct run_site **action_of(struct blaming *blaming, const struct run_site *call)
{
    return ENTRY(blaming->merge, &blaming->actions, struct run_site *, (uintptr_t)call->process,
                 site_name_key(call), site_line_key(call));
}

static void index_actions(struct blaming *blaming)
{
    list_each (site, blaming->merge->run->sites) {
        if (!role_is_action((*site)->role))
            continue;
        struct run_site **best = action_of(blaming, *site);
        *best = *best && (*best)->lead_s >= (*site)->lead_s ? *best : *site;
    }
}

/* The measured idle time replaces the estimate, except in polls, which are idle for as long as they
   are in vain, and in waits for a signal, which may also be a plain store that no trace shows. */
void blame_from_trace(struct merge *merge)
{
    struct blaming blaming = {.merge = merge};
    struct map polls = {0}, culprits = {0};
    index_actions(&blaming);
    list_each (site, merge->run->sites) {
        if (is_wait(*site) && (*site)->role != ROLE_AWAIT_SIGNAL)
            (*site)->wait_s = 0;
        else if (!(*site)->role && (*site)->wait_s > 0)
            *map_at(merge->scratch, &polls, (uintptr_t)*site) = *site;
    }
    for (const struct step *step = merge->steps; step < merge->steps + merge->step_count; step++) {
        struct run_site *site = step->event->site;
        if (!step->awaited || !site->listed)
            continue;
        const struct run_event *late = step->awaited->event;
        double idle_s = fmin(late->start_s, step->event->end_s) - step->event->start_s;
        if (step->role != ROLE_AWAIT_SIGNAL && !map_get(&polls, (uintptr_t)site))
            site->wait_s += idle_s;
        void **culprit = map_at(merge->scratch, &culprits, (uintptr_t)late->site);
        *culprit = *culprit ? *culprit : *action_of(&blaming, late->site);
        *culprit = *culprit ? *culprit : late->site;
        charge(&blaming, site, step->role, *culprit, 1, idle_s);
    }
    add_entries(&blaming);
}

/* The sites that send or put to a rank, from one other rank or from any. */
static site_list *sources(struct merge *merge, struct map *index, const struct run_process *process,
                          enum role role, int to, int from)
{
    return ENTRY(merge, index, site_list, process->job, role, to, from);
}

/* Of those with work enough before them to explain the wait, the one whose last call came closest
   before the wait's last end, or the first of several that follow the same work. Failing that, the
   one with the most work. */
static struct run_site *likeliest(const struct merge *merge, const site_list *candidates,
                                  const struct run_site *waiter, double wait_s)
{
    struct run_site *closest = NULL, *busiest = NULL;
    list_each (entry, *candidates) {
        struct run_site *site = *entry;
        busiest = !busiest || site->lead_s > busiest->lead_s ? site : busiest;
        if (site->lead_s >= wait_s / 8 && site->last_s <= waiter->last_s + merge->tolerance_s &&
            (!closest || site->last_s > closest->last_s))
            closest = site;
    }
    if (!closest)
        return busiest;
    struct run_site *first = closest;
    list_each (entry, *candidates) {
        struct run_site *site = *entry;
        if (site->process == closest->process && site->lead_after == closest->lead_after &&
            site->lead_s >= 0.9 * closest->lead_s && site->last_s < first->last_s)
            first = site;
    }
    return first;
}

static void blame_senders(struct blaming *blaming)
{
    struct merge *merge = blaming->merge;
    struct map index = {0}, polling = {0};
    list_each (entry, merge->run->sites) {
        struct run_site *site = *entry;
        if (site->listed && !site->role && site->wait_s > 0)
            *ENTRY(merge, &polling, double, (uintptr_t)site->process, site_line_key(site)) +=
                site->wait_s;
        if ((site->role != ROLE_SEND && site->role != ROLE_PUT) ||
            site->peer == site->process->rank)
            continue;
        const int froms[] = {site->process->rank, NO_PEER};
        for (int i = 0; i < COUNT_OF(froms); i++) {
            site_list *list =
                sources(merge, &index, site->process, site->role, site->peer, froms[i]);
            list_push(merge->scratch, *list, site);
        }
    }
    list_each (entry, merge->run->sites) {
        const struct run_site *site = *entry;
        int rank = site->process->rank;
        bool for_put = site->role == ROLE_AWAIT_SIGNAL && site->peer == rank;
        if (!site->listed || (site->role != ROLE_AWAIT_SENDER && !for_put))
            continue;
        double *polled_s =
            ENTRY(merge, &polling, double, (uintptr_t)site->process, site_line_key(site));
        double wait_s = site->wait_s + *polled_s;
        *polled_s = 0;
        struct run_site *culprit =
            likeliest(merge,
                      sources(merge, &index, site->process, for_put ? ROLE_PUT : ROLE_SEND, rank,
                              for_put ? NO_PEER : site->peer),
                      site, wait_s);
        if (culprit)
            charge(blaming, site, site->role, culprit, site->count, wait_s);
    }
}

/* One rank's part in a collective call. */
struct party {
    const struct run_site *longest; /* of its sites */
    double wait_s;
};

static int most_work_first(const void *left, const void *right)
{
    const struct run_site *a = *(void *const *)left, *b = *(void *const *)right;
    return COMPARE(b->lead_s, a->lead_s);
}

/* A call with a root lets some ranks leave before others have come. Those kept nobody waiting. */
static struct run_site *first_in_time(const struct merge *merge, const site_list *late,
                                      const struct run_site *waiter)
{
    list_each (arrival, *late)
        if ((*arrival)->last_s <= waiter->last_s + merge->tolerance_s)
            return *arrival;
    return late->count ? late->items[0] : NULL;
}

/* What even the rank that waited least spent in the call is its own cost, and not idleness. That
   rank came last; or, among several that hardly waited, the one with the most work before it. */
static void blame_meeting(struct blaming *blaming, const site_list *sites)
{
    struct merge *merge = blaming->merge;
    struct map of_process = {0};
    LIST(struct party *) parties = {0};
    list_each (site, *sites) {
        struct party *party = ENTRY(merge, &of_process, struct party, (uintptr_t)(*site)->process);
        if (!party->longest)
            list_push(merge->scratch, parties, party);
        if (!party->longest || (*site)->wait_s > party->longest->wait_s)
            party->longest = *site;
        party->wait_s += (*site)->wait_s;
    }
    double least_s = HUGE_VAL, most_s = 0;
    list_each (party, parties) {
        least_s = fmin(least_s, (*party)->wait_s);
        most_s = fmax(most_s, (*party)->wait_s);
    }
    site_list late = {0};
    list_each (party, parties) {
        struct run_site *arrival = *action_of(blaming, (*party)->longest);
        if (arrival && (*party)->wait_s <= least_s + (most_s - least_s) / 4)
            list_push(merge->scratch, late, arrival);
    }
    list_sort(late, most_work_first);
    list_each (party, parties) {
        struct run_site *culprit = first_in_time(merge, &late, (*party)->longest);
        if (culprit && (*party)->longest->process != culprit->process)
            charge(blaming, (*party)->longest, ROLE_AWAIT_GROUP, culprit, (*party)->longest->count,
                   (*party)->wait_s - least_s);
    }
}

/* The calls of one function on one set of ranks. */
struct meetings {
    struct map members;
    site_list scattered; /* on lines that not every member called it from */
};

static struct meetings *meetings_of(struct merge *merge, struct map *all,
                                    const struct run_site *site)
{
    return ENTRY(merge, all, struct meetings, site->process->job, site_name_key(site), site->peer);
}

static void blame_meetings(struct blaming *blaming)
{
    struct merge *merge = blaming->merge;
    struct map all = {0}, by_line = {0};
    LIST(site_list *) lines = {0}, scattered = {0};
    list_each (site, merge->run->sites) {
        if (!is_wait(*site) || (*site)->role != ROLE_AWAIT_GROUP)
            continue;
        struct meetings *meetings = meetings_of(merge, &all, *site);
        *map_at(merge->scratch, &meetings->members, (uintptr_t)(*site)->process) = *site;
        site_list *line =
            ENTRY(merge, &by_line, site_list, (uintptr_t)meetings, site_line_key(*site));
        if (!line->count)
            list_push(merge->scratch, lines, line);
        list_push(merge->scratch, *line, *site);
    }
    list_each (line, lines) {
        struct meetings *meetings = meetings_of(merge, &all, (*line)->items[0]);
        if ((size_t)(*line)->count >= meetings->members.count) {
            blame_meeting(blaming, *line);
            continue;
        }
        if (!meetings->scattered.count)
            list_push(merge->scratch, scattered, &meetings->scattered);
        list_append(merge->scratch, meetings->scattered, **line);
    }
    list_each (sites, scattered)
        blame_meeting(blaming, *sites);
}

void blame_from_totals(struct merge *merge)
{
    struct blaming blaming = {.merge = merge};
    index_actions(&blaming);
    blame_senders(&blaming);
    blame_meetings(&blaming);
    add_entries(&blaming);
}
