/* Variables and pointers that change under another name. */
#include <stdio.h>
#define KERNEL __attribute__((noipa)) static
enum { N = 1000 };
int a[N + 8], b[N + 8], c[N + 8];

static void count(int *state)
{
    *state += 3;
}

KERNEL void parameter_changes_in_a_callee(int seed, int n)
{
    int *state = &seed;
    for (int i = 1; i < n; i++) {
        a[i] = seed + b[i - 1];
        count(state);
        b[i] = c[i] * 2;
    }
}

KERNEL void object_without_a_name(int n)
{
    int *held = &(int){0};
    for (int i = 1; i < n; i++) {
        *held = c[i] + 1;
        a[i] = b[i - 1] + 2;
        b[i] = *held * 2;
    }
}

unsigned char bytes[4][N];
unsigned char *rows[N];
int chosen;
KERNEL void base_is_rewritten(int n)
{
    for (int i = 0; i < n; i++) {
        rows[chosen][i] += 1;
        rows[i] = bytes[1];
    }
}

static void show(const char *name)
{
    unsigned long sum = 0;
    for (int i = 0; i < N; i++) {
        sum = sum * 31 + a[i] + 7 * b[i] + bytes[0][i] + 3 * bytes[1][i];
        a[i] = i % 5 + 1, b[i] = i % 11, c[i] = i % 90 + 3, rows[i] = bytes[0];
    }
    printf("%s %lx\n", name, sum);
}

#define RUN(call) (call), show(#call)

int main(void)
{
    show("start");
    RUN(object_without_a_name(N));
    RUN(parameter_changes_in_a_callee(5, N));
    chosen = 7;
    RUN(base_is_rewritten(N));
}
