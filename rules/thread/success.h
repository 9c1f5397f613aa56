/* A function as it runs when its thread calls succeed: which edges are taken, and which integers
   are then constants. */
#ifndef PARADVISE_THREAD_SUCCESS_H
#define PARADVISE_THREAD_SUCCESS_H

#include "analysis/threads/threads.h"

/* Linux's values, the same on every architecture. */
enum policy { POLICY_OTHER, POLICY_FIFO, POLICY_RR, POLICY_BATCH, POLICY_IDLE = 5 };
enum { LOWEST_REAL_TIME = 1, HIGHEST_REAL_TIME = 99 };

/* PTHREAD_STACK_MIN on x86-64. No architecture takes less. */
enum { SMALLEST_STACK = 16384 };

static inline bool policy_is_real_time(int64_t policy)
{
    return policy == POLICY_FIFO || policy == POLICY_RR;
}

struct success *success_of(struct arena *arena, const struct threads *threads,
                           const struct function *function);

bool success_reaches(const struct success *success, const struct block *block);
bool success_takes(const struct success *success, const struct block *from, const struct block *to);
bool success_number(const struct success *success, struct value *value, int64_t *number);

#endif
