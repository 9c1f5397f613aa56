/* The headers, and the error-checking macros that real programs wrap their thread calls in. */
#define _GNU_SOURCE
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        int error_ = (call);                                                                       \
        if (error_ != 0) {                                                                         \
            fprintf(stderr, "%s: %s\n", #call, strerror(error_));                                  \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

#define TRY(call)                                                                                  \
    do {                                                                                           \
        if ((status = (call)) != 0)                                                                \
            goto out;                                                                              \
    } while (0)

void *work(void *job);
