#include "base/map.h"

#include <string.h>

struct map_key {
    size_t size;
    char bytes[];
};

struct map_slot {
    uint64_t hash; /* a number is its own hash */
    const struct map_key *key;
    void *value;
};

static const struct map_key number_key;

uint64_t hash_bytes(const void *bytes, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

static struct map_slot *find(const struct map *map, uint64_t hash, const void *key, size_t size)
{
    for (size_t at = (hash * 0x9e3779b97f4a7c15U) >> 32;; at++) {
        struct map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key || (slot->hash == hash && slot->key->size == size &&
                           (size == 0 || memcmp(slot->key->bytes, key, size) == 0)))
            return slot;
    }
}

static void grow(struct arena *arena, struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 8;
    map->slots = arena_array(arena, struct map_slot, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        const struct map_slot *slot = &old.slots[i];
        if (slot->key)
            *find(map, slot->hash, slot->key->bytes, slot->key->size) = *slot;
    }
}

static void **insert(struct arena *arena, struct map *map, uint64_t hash, const void *key,
                     size_t size)
{
    if (3 * (map->count + 1) > 2 * map->capacity)
        grow(arena, map);
    struct map_slot *slot = find(map, hash, key, size);
    if (slot->key)
        return &slot->value;
    map->count++;
    slot->hash = hash;
    slot->key = &number_key;
    if (size) {
        struct map_key *copy = arena_alloc(arena, sizeof *copy + size);
        copy->size = size;
        memcpy(copy->bytes, key, size);
        slot->key = copy;
    }
    return &slot->value;
}

void *map_get(const struct map *map, uint64_t key)
{
    return map->count ? find(map, key, NULL, 0)->value : NULL;
}

void *map_get_bytes(const struct map *map, const void *key, size_t size)
{
    return map->count ? find(map, hash_bytes(key, size), key, size)->value : NULL;
}

void *map_get_text(const struct map *map, const char *key)
{
    return map_get_bytes(map, key, strlen(key));
}

void **map_at(struct arena *arena, struct map *map, uint64_t key)
{
    return insert(arena, map, key, NULL, 0);
}

void **map_at_bytes(struct arena *arena, struct map *map, const void *key, size_t size)
{
    return insert(arena, map, hash_bytes(key, size), key, size);
}

void **map_at_text(struct arena *arena, struct map *map, const char *key)
{
    return map_at_bytes(arena, map, key, strlen(key));
}
