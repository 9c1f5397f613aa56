/* Starts the program and stands in for it: signals sent to the launcher reach the program, once,
   and the launcher ends the way the program did. */
#ifndef PARADVISE_CHILD_H
#define PARADVISE_CHILD_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct child {
    pid_t pid, witness;
    int channel, witness_channel;
    sigset_t relayed;
};

/* Forks a process that waits for child_release(). False, with errno set, if that fails. */
bool child_fork(struct child *child, char **command, char **environment);

/* Lets it exec. Returns 0, or the error number with which that failed. */
int child_release(struct child *child);

/* Relays signals for that long, or until the program has ended, which makes it return true. The
   program stays a zombie, so its counters can still be read. */
bool child_wait(struct child *child, uint64_t ns, siginfo_t *end);

/* Returns its system time in seconds. */
double child_reap(struct child *child);

/* Returns the exit status, unless the program died of a signal: then so does this process. */
int child_mimic(const siginfo_t *end);

#endif
