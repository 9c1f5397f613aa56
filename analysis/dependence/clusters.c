#include "analysis/dependence/clusters.h"

#include <stdlib.h>

enum { FEW_ACCESSES = 48, FARTHEST = 1 << 30 };

/* A cluster that spanned more would reach into what the next iteration of some loop touches. */
static int64_t least_stride(const struct poly *offset)
{
    int64_t least = FARTHEST;
    for (const struct term *term = offset->terms; term < offset->terms + offset->count; term++)
        for (int i = 0; i < term_degree(term); i++)
            if (term->factors[i]->varies && llabs(term->coefficient) < least)
                least = llabs(term->coefficient);
    return least;
}

static bool join(struct arena *arena, struct cluster *cluster, struct access *access)
{
    struct access *whole = &cluster->whole;
    int64_t gap, size, span;
    if (!poly_is_constant(poly_sub(arena, access->offset, whole->offset), &gap) ||
        !poly_is_constant(access->size, &size) || !poly_is_constant(whole->size, &span) ||
        llabs(gap) > FARTHEST || size > FARTHEST)
        return false;
    int64_t first = gap < 0 ? gap : 0, end = gap + size > span ? gap + size : span;
    if (end - first > least_stride(access->offset))
        return false;
    whole->offset = poly_offset(arena, whole->offset, first);
    whole->size = poly_constant(arena, end - first);
    list_push(arena, cluster->members, access);
    return true;
}

cluster_list clusters_of(struct nest *nest, const access_list *accesses)
{
    struct arena *arena = nest->arena;
    cluster_list all = {0};
    struct map alike = {0};
    list_each (at, *accesses) {
        struct access *access = *at;
        cluster_list *candidates = NULL;
        bool joined = false;
        if (accesses->count > FEW_ACCESSES && access->offset && access->type) {
            const void *key[] = {access->object, access->value->block, access->type,
                                 access->writes ? nest : NULL};
            void **slot = map_at_bytes(arena, &alike, key, sizeof key);
            candidates = *slot = *slot ? *slot : arena_new(arena, cluster_list);
            for (int i = candidates->count - 1;
                 !joined && i >= 0 && i >= candidates->count - FEW_ACCESSES; i--)
                joined = join(arena, candidates->items[i], access);
        }
        if (joined)
            continue;
        struct cluster *cluster = arena_new(arena, struct cluster);
        cluster->whole = *access;
        list_push(arena, cluster->members, access);
        list_push(arena, all, cluster);
        if (candidates)
            list_push(arena, *candidates, cluster);
    }
    return all;
}
