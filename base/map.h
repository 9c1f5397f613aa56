/* A hash table in an arena, empty when zeroed. One table takes one kind of key: numbers or bytes.
 */
#ifndef PARADVISE_MAP_H
#define PARADVISE_MAP_H

#include "base/arena.h"

struct map {
    struct map_slot *slots;
    size_t count, capacity;
};

/* The value under the key, or null. */
void *map_get(const struct map *map, uint64_t key);
void *map_get_bytes(const struct map *map, const void *key, size_t size);
void *map_get_text(const struct map *map, const char *key);

/* Where the key's value is kept, null if the key is new. Valid until the next insertion. */
void **map_at(struct arena *arena, struct map *map, uint64_t key);
void **map_at_bytes(struct arena *arena, struct map *map, const void *key, size_t size);
void **map_at_text(struct arena *arena, struct map *map, const char *key);

/* FNV-1a. Records store it as the digest of a source file, so it must never change. */
uint64_t hash_bytes(const void *bytes, size_t size);

#endif
