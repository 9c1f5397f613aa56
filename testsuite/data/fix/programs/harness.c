/* Runs the generated programs p0, p1..., each in a process of its own, and prints for each a hash
   of what it showed, and how it ended. It also hides their inputs from the compiler. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static unsigned long *hash;

long given(long number)
{
    return number;
}

void *hidden(void *pointer)
{
    return pointer;
}

void show(const void *memory, long bytes)
{
    for (const unsigned char *byte = memory; bytes-- > 0; byte++)
        *hash = (*hash ^ *byte) * 1099511628211UL + 1;
}

/* Numbers from -1 to 1. */
void fill(double *numbers, long count)
{
    static unsigned state = 1;
    while (count-- > 0) {
        state = state * 1664525 + 1013904223;
        *numbers++ = (state >> 8) / 8388608. - 1;
    }
}

/* Functions that are not what their names suggest. */
static int calls;

void trap(int low, int high)
{
    calls = calls * 3 + low - high;
    calls &= 0xffff;
}

int traps(void)
{
    return calls;
}

/* Overwrites the stack below the caller. */
void clobber(void)
{
    volatile char bytes[1 << 16];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = 0x7f;
}

int main(int argc, char **argv)
{
    hash = mmap(NULL, sizeof *hash, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (int i = 1; i < argc; i++) {
        void (*program)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, argv[i]);
        int status;
        if (!program)
            return 2;
        *hash = 0;
        if (fork() == 0) {
            alarm(10);
            program();
            _exit(0);
        }
        wait(&status);
        dprintf(1, "%s %lx %d\n", argv[i], *hash, status);
    }
    return 0;
}
