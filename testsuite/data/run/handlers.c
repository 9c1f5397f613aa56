/* Installs a handler for SIGURG with the function that its argument names, and prints how often it
   ran. Strict ISO C reaches __sysv_signal by the name of signal(). */
#define _GNU_SOURCE
#include "work.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>

static volatile sig_atomic_t signals;

static void count(int number)
{
    signals += number == SIGURG;
}

int main(int argc, char **argv)
{
    __typeof__(&signal) install = (__typeof__(&signal))dlsym(RTLD_DEFAULT, argv[argc - 1]);
    sighandler_t first = install(SIGURG, SIG_IGN), second = install(SIGURG, count);
    WORK(0.03);
    printf("%d %d %d ", first == SIG_DFL, second == SIG_IGN, signals);
    raise(SIGURG);
    printf("%d\n", signals);
}
