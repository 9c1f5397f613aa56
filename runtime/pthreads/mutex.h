/* What the wrappers of conditions need of those of mutexes. */
#ifndef PARADVISE_MUTEX_H
#define PARADVISE_MUTEX_H

#include "runtime/core/internal.h"

/* The thread is about to release a pthread_mutex_t or mtx_t. Returns where it took that. */
uint16_t release_mutex(struct thread *thread, const void *mutex);

#endif
