#include <pthread.h>

struct worker { long matches; };
struct stats { pthread_mutex_t lock; long total; };

void *search(void *worker);
void stats_add(struct stats *stats, long amount);
void stats_add_own(struct stats *stats, long amount);
void stats_weigh(struct stats *stats);
int noise(int depth), noise_once(void), noise_in_serial(void), noise_of_leader(int rank);
