#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    FIRST_CHUNK = 4096,
    LARGEST_SMALL_CHUNK = 128 << 10,
    HUGE_PAGE = 2 << 20,
    ALIGNMENT = alignof(double)
};

/* If set, each allocation is a chunk of its own, so that AddressSanitizer knows its bounds. */
#ifndef ARENA_LOOSE
#define ARENA_LOOSE 0
#endif

struct chunk {
    struct chunk *previous;
    bool is_huge_page;
    alignas(double) char bytes[];
};

struct arena {
    struct chunk *chunks;
    char *next;
    size_t left, chunk_size;
    struct arena *nested, *sibling;
};

static void *present(void *memory)
{
    if (!memory || memory == MAP_FAILED) {
        fputs("paradvise: out of memory\n", stderr);
        abort();
    }
    return memory;
}

static void *zeroed(size_t size)
{
    return present(calloc(1, size));
}

/* Faults on small pages would cost an analysis half as much again as its own work. */
static struct chunk *huge_page(void)
{
    const size_t size = HUGE_PAGE;
    char *room =
        present(mmap(NULL, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    size_t before = -(uintptr_t)room % size;
    munmap(room, before);
    munmap(room + before + size, size - before);
    madvise(room + before, size, MADV_HUGEPAGE);
    struct chunk *chunk = (void *)(room + before);
    chunk->is_huge_page = true;
    return chunk;
}

struct arena *arena_create(void)
{
    struct arena *arena = zeroed(sizeof *arena);
    arena->chunk_size = FIRST_CHUNK;
    return arena;
}

struct arena *arena_nested(struct arena *owner)
{
    struct arena *arena = arena_create();
    arena->sibling = owner->nested;
    return owner->nested = arena;
}

void arena_destroy(struct arena *arena)
{
    if (!arena)
        return;
    while (arena->nested) {
        struct arena *nested = arena->nested;
        arena->nested = nested->sibling;
        arena_destroy(nested);
    }
    while (arena->chunks) {
        struct chunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        if (chunk->is_huge_page)
            munmap(chunk, HUGE_PAGE);
        else
            free(chunk);
    }
    free(arena);
}

static char *add_chunk(struct arena *arena, struct chunk *chunk)
{
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

static void refill(struct arena *arena)
{
    bool is_small = arena->chunk_size < LARGEST_SMALL_CHUNK;
    arena->chunk_size = is_small ? 2 * arena->chunk_size : HUGE_PAGE;
    arena->next = add_chunk(arena, is_small ? zeroed(arena->chunk_size) : huge_page());
    arena->left = arena->chunk_size - sizeof(struct chunk);
}

void *arena_alloc(struct arena *arena, size_t size)
{
    if (ARENA_LOOSE || size > arena->chunk_size / 4)
        return add_chunk(arena, zeroed(sizeof(struct chunk) + size));
    size = size ? (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    if (size > arena->left)
        refill(arena);
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

void *arena_grow_list(struct arena *arena, void *items, int *capacity, size_t item_size)
{
    int grown = *capacity ? 2 * *capacity : 2;
    void *moved = arena_alloc(arena, grown * item_size);
    if (*capacity)
        memcpy(moved, items, *capacity * item_size);
    *capacity = grown;
    return moved;
}

char *arena_copy_n(struct arena *arena, const char *text, size_t length)
{
    return text ? memcpy(arena_alloc(arena, length + 1), text, length) : NULL;
}

char *arena_copy(struct arena *arena, const char *text)
{
    return text ? arena_copy_n(arena, text, strlen(text)) : NULL;
}

char *arena_vformat(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

bool text_list_has(const text_list *list, const char *text)
{
    list_each (item, *list)
        if (strcmp(*item, text) == 0)
            return true;
    return false;
}

void text_list_add(struct arena *arena, text_list *list, const char *text)
{
    if (!text_list_has(list, text))
        list_push(arena, *list, text);
}

char *text_list_join(struct arena *arena, const text_list *list, const char *separator)
{
    size_t size = 1;
    list_each (item, *list)
        size += strlen(*item) + strlen(separator);
    char *text = arena_alloc(arena, size), *end = text;
    list_each (item, *list)
        end = stpcpy(stpcpy(end, item == list->items ? "" : separator), *item);
    return text;
}
