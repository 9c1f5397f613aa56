/* A path history: the longest chain of work that ends in one thread, summed by thread and site so
   that its size is fixed. The runtime and the launcher share this code. */
#ifndef PARADVISE_HISTORY_H
#define PARADVISE_HISTORY_H

#include <stdbool.h>
#include <stdint.h>

enum { HISTORY_STRETCHES = 96, ANY_LANE = 0x7fff, ANY_SITE = 0xffff };

/* For fields that one thread reads while another may be writing them. Both are plain moves. */
#define PEEK(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define POKE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELAXED)

/* The time that one lane spent on the path after passing one site. */
struct stretch {
    uint16_t site, lane;
    uint32_t blocked;
    uint64_t ns;
};

struct history {
    uint64_t running_ns, blocked_ns; /* time spent queued for a CPU is left out */
    uint64_t ended;                  /* the moment up to which it reaches */
    uint32_t count;
    struct stretch stretches[HISTORY_STRETCHES];
};

/* When the history is full, its shortest stretches lose their lane, and then their site. */
void history_add(struct history *history, struct stretch stretch);

/* Whether `a` rather than `b` decided when the two could meet. */
bool history_longer(const struct history *a, const struct history *b);

/* If `from` is being written, the copy is within bounds but may not add up. */
void history_copy(struct history *to, const struct history *from);

/* Its count, held within bounds even if another thread is writing it. */
static inline uint32_t history_count(const struct history *history)
{
    uint32_t count = PEEK(history->count);
    return count < HISTORY_STRETCHES ? count : HISTORY_STRETCHES;
}

#endif
