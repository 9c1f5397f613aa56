/* The small loops that are timed. Each repeats its operation `count` times. */
#ifndef PARADVISE_MACHINE_KERNELS_H
#define PARADVISE_MACHINE_KERNELS_H

#include <stddef.h>

/* Of the vectors in the kernels below. */
int kernel_vector_bytes(void);

/* Each operation waits for the one before. */
void kernel_integer_chain(size_t count);
void kernel_add_chain(size_t count);

/* The operations are independent. */
void kernel_integers(size_t count);
void kernel_scalars(size_t count);
void kernel_vectors(size_t count);
void kernel_divisions(size_t count);
void kernel_vector_divisions(size_t count);

/* One pass over that many bytes, which are aligned to a page and a multiple of 256. */
void kernel_read(char *data, size_t bytes);
void kernel_update(char *data, size_t bytes);

#endif
