/* A mark gives a function's calls, or a loop's entries and its least, mean and greatest trips. */
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static float grid[64][64];
static jmp_buf escape;
static volatile int sink, forty = 40;

static float half(float x) /* calls: 4000 */
{
    return x / 2;
}

static int fibonacci(int n) /* calls: 21891 */
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__attribute__((noinline)) static void rectangle(int rows, int columns) /* calls: 3 */
{
    for (int i = 0; i < rows; i++) /* trips: 3 0 50 100 */
        for (int j = 0; j < columns; j++) /* trips: 150 0 26.67 40 */
            grid[i % 64][j] = half(grid[i % 64][j]) + 1;
}

static void shapes(int n) /* calls: 1 */
{
    for (int i = 0; i < n; i++) /* trips: 1 40 40 40 */
        for (int j = 0; j < i; j++) /* trips: 40 0 19.5 39 */
            grid[i][j] += 1;
    for (int i = 0; i < n; i += 3) { /* trips: 1 14 14 14 */
        if (i % 2)
            continue;
        for (int k = 0; k < 3; k++) /* trips: 7 3 3 3 */
            grid[i][k] *= 2;
    }
    int left = n;
    do { /* trips: 1 6 6 6 */
        left /= 2;
    } while (left);
    while (left < n && sink >= 0) /* trips: 1 40 40 40 */
        left++;
    for (;;) { /* trips: 1 11 11 11 */
        if (left++ == 50)
            break;
    }
    for (int i = 0; i < n; i++) /* trips: 1 3 3 3 */
        for (int j = 0; j < n; j++) /* trips: 3 5 28.33 40 */
            if (i == 2 && j == 4)
                return;
}

static void fall(int depth) /* calls: 300000 */
{
    if (!depth)
        longjmp(escape, 1);
    if (depth > 0)
        fall(depth - 1);
    sink++;
}

static void jumps(void) /* calls: 1 */
{
    for (volatile int i = 0; i < 100000; i++) /* trips: 1 100000 100000 100000 */
        if (!setjmp(escape))
            fall(2);
}

__attribute__((noinline)) static void tick(void) /* calls: 600007 */
{
    __asm__ volatile("");
}

static void *work(void *unused) /* calls: 12 */
{
    for (int i = 0; i < 50000; i++) /* trips: 12 50000 50000 50000 */
        tick();
    pthread_exit(unused);
}

static void team(void) /* calls: 3 */
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) /* trips: 3 4 4 4 */
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 4; i++) /* trips: 3 4 4 4 */
        pthread_join(threads[i], NULL);
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 10; i++)
        for (int j = 0; j < forty; j++) /* trips: 30 40 40 40 */
            grid[i][j] += 1;
}

int main(void) /* calls: 1 */
{
    if (fork() == 0) {
        for (int i = 0; i < 7; i++) /* trips: 1 7 7 7 */
            tick();
        exit(0);
    }
    wait(NULL);
    rectangle(100, forty);
    rectangle(50, forty - 40);
    rectangle(forty - 40, 9);
    shapes(forty);
    jumps();
    team();
    team();
    team();
    printf("%d %g\n", fibonacci(forty / 2), grid[2][1]);
    exit(0);
}
