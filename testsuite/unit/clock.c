/* Cristian's method over a simulated network, with a thread for each rank. Each rank has a skewed
   clock, and each message a random delay, different in the two directions. */
#include "runtime/abi/clock.c" // NOLINT(bugprone-suspicious-include): it is not among the rules' objects
#include "testsuite/unit/unit.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

enum { RANKS = 13, LONGEST_DELAY_NS = 9000 };

static struct rank {
    struct clock_link link;
    struct clock_reading reading;
    int64_t true_ns, skew_ns;
    unsigned seed;
    int last_round;
    struct mailbox {
        sem_t full;
        int64_t value, arrives_ns;
    } mailboxes[CLOCK_ROUNDS];
} ranks[RANKS];

static void send_value(void *context, int peer, int round, int64_t value)
{
    struct rank *rank = context;
    struct mailbox *mailbox = &ranks[peer].mailboxes[round];
    mailbox->value = value;
    mailbox->arrives_ns = rank->true_ns + (peer > rank->link.rank ? 900 : 100) +
                          rand_r(&rank->seed) % LONGEST_DELAY_NS;
    rank->last_round = round;
    sem_post(&mailbox->full);
}

static int64_t receive_value(void *context, int peer, int round)
{
    (void)peer;
    struct rank *rank = context;
    struct mailbox *mailbox = &rank->mailboxes[round];
    sem_wait(&mailbox->full);
    rank->true_ns = mailbox->arrives_ns > rank->true_ns ? mailbox->arrives_ns : rank->true_ns;
    return mailbox->value;
}

static int64_t skewed_now(void *context)
{
    const struct rank *rank = context;
    return rank->true_ns + rank->skew_ns;
}

static void *synchronize(void *context)
{
    struct rank *rank = context;
    rank->reading = clock_synchronize(&rank->link);
    return NULL;
}

static void offsets_are_within_their_bounds_after_log_n_rounds(void **state)
{
    (void)state;
    pthread_t threads[RANKS];
    for (int i = 0; i < RANKS; i++) {
        ranks[i] = (struct rank){{i, RANKS, &ranks[i], send_value, receive_value, skewed_now},
                                 .skew_ns = (i * 7 % RANKS + 1) * 123456789012LL,
                                 .seed = i};
        for (int round = 0; round < CLOCK_ROUNDS; round++)
            sem_init(&ranks[i].mailboxes[round].full, 0, 0);
    }
    for (int i = 0; i < RANKS; i++)
        pthread_create(&threads[i], NULL, synchronize, &ranks[i]);
    for (int i = 0; i < RANKS; i++)
        pthread_join(threads[i], NULL);
    for (const struct rank *rank = ranks; rank < ranks + RANKS; rank++) {
        int64_t wrong_ns = llabs(rank->reading.offset - (rank->skew_ns - ranks->skew_ns));
        assert_true(wrong_ns <= rank->reading.error && rank->reading.error < LONGEST_DELAY_NS);
        assert_true(rank->reading.origin == ranks->reading.at);
        assert_in_range(rank->last_round, 0, 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offsets_are_within_their_bounds_after_log_n_rounds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
