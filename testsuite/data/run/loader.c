/* Loads the module that its first argument names, out of the global scope, and calls the function
   that the second names. It also prints what preload.c has seen, if that is there. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    long (*seen)(void) = (long (*)(void))dlsym(RTLD_DEFAULT, "locks_seen");
    if (seen) {
        long before = seen();
        pthread_mutex_lock(&mutex);
        printf("%ld\n", seen() - before);
    }
    if (argc < 3)
        return 0;
    void *module = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    ((int (*)(int, char **))dlsym(module, argv[2]))(argc - 2, argv + 2); /* calls */
    return 0;
}
