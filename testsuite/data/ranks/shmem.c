/* Each kind of OpenSHMEM call a known number of times, and a put that comes late. */
#include <shmem.h>
#include <stdio.h>
#include <unistd.h>

static long lock, counter, flag, sum, work[SHMEM_REDUCE_MIN_WRKDATA_SIZE], sync_words[SHMEM_SYNC_SIZE];
static double inbox[32], single;

int main(void)
{
    for (int i = 0; i < SHMEM_SYNC_SIZE; i++)
        sync_words[i] = SHMEM_SYNC_VALUE;
    shmem_init();
    int rank = shmem_my_pe(), size = shmem_n_pes(), next = (rank + 1) % size;
    double data[32] = {1};
    shmem_double_p(&single, 2.5, next);
    for (int i = 0; i < 10; i++)
        shmem_double_put(inbox, data, 32, next);
    shmem_barrier_all();
    shmem_getmem(data, inbox, 24, next);
    for (int i = 0; i < 3; i++)
        shmem_long_atomic_fetch_add(&counter, 1, 0);
    shmem_set_lock(&lock);
    shmem_clear_lock(&lock);
    shmem_barrier_all();
    if (rank == 1) {
        usleep(400000);
        shmem_long_p(&flag, 1, 0); /* late put */
    } else if (rank == 0) {
        shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1); /* idle wait */
    }
    shmem_long_sum_to_all(&sum, &counter, 1, 0, 0, size, work, sync_words);
    if (rank == 0 && sum == 3 * size && single == 2.5 && shmem_double_g(&single, next) == 2.5)
        puts("all is well");
    shmem_finalize();
}
