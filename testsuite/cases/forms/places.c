// What stands before a loop, around it and in it.
#include <pthread.h>
#define N 100000
#define TRACE 0
#define IVDEP _Pragma("GCC ivdep")
#define PRAGMA(text) _Pragma(#text)
#define TIMED(code) do { code } while (0)
#define BODY s += x[i] * y[i]
#define SUM(name) float name(int n) { float s = 0;
#define DONE return s; }
float x[N], y[N], grid[1000][1000], next[1000][1000];

SUM(after_if)
    if (n > 3)
        for (int i = 0; i < n; i++) BODY; // fix-it: par vec
    else
        for (int i = 0; i < N; i++) BODY; // fix-it: par vec
DONE
SUM(after_label)
    if (n) goto start;
    s = 1;
start:
    for (int i = 0; i < n; i++) BODY; // fix-it: par vec
DONE
SUM(after_other_pragma)
#pragma GCC diagnostic ignored "-Wsign-compare"
    const char *text = "/* for (;;) \" #pragma omp simd";
    for (int i = 0; i < n; i++) BODY; // fix-it: par vec
DONE
SUM(after_comment)
    /* a comment that ends
    */ for (int i = 0; i < n; i++) BODY; // asks: "a line of its own"
DONE
SUM(after_splice)
    s = 1; \
    for (int i = 0; i < n; i++) BODY; // asks: "a line of its own"
DONE
SUM(after_macro)
    IVDEP
    for (int i = 0; i < n; i++) BODY; // asks: "remove the macro"
    PRAGMA(GCC unroll 2)
    for (int i = 0; i < n; i++) BODY; // asks: "remove the macro"
DONE
SUM(after_long_pragma)
%:  pragma GCC \
        unroll 4 /* goes
        on */
    for (int i = 0; i < n; i++) BODY; // asks: "remove the directive"
DONE
SUM(in_argument)
    TIMED(
    for (int i = 0; i < n; i++) BODY;
    );
DONE
SUM(dead_return)
    for (int i = 0; i < n; i++) { // asks: "remove the jump"
        if (TRACE) return 0;
        BODY;
    }
DONE
SUM(dead_break)
    for (int i = 0; i < n; i++) { // asks: "remove the jump"
        if (TRACE) break;
        BODY;
    }
DONE
SUM(dead_goto_in)
    int i = 0;
    if (TRACE) goto inside;
    for (i = 0; i < n; i++) {
    inside:
        BODY;
    }
DONE
SUM(own_jumps)
    for (int i = 0; i < n; i++) { // fix-it: par
        switch (i % 3) { case 0: break; default: if (x[i] < 0) goto skip; }
        do { if (y[i] > 0) break; BODY; } while (0);
    skip:;
    }
DONE
SUM(two_headers)
#ifdef OTHER
    for (int i = 1; i < n; i++) {
#else
    for (int i = 0; i < n; i++) {
#endif
        BODY;
    }
DONE
SUM(in_simd)
#pragma omp simd reduction(+:s)
    for (int j = 0; j < 8; j++)
        for (int i = 0; i < n; i++) BODY;
DONE
SUM(in_teams)
#pragma omp teams reduction(+:s)
    for (int i = 0; i < n; i++) BODY;
DONE
SUM(holds_atomic)
    for (int i = 0; i < n; i++) {
#pragma omp parallel
        if (TRACE) y[0] = 1;
        BODY;
    }
DONE
void steps(int n)
{
    for (int t = 0; t < n; t++) { // fix-it: gpu
        for (int i = 1; i < 999; i++)
            for (int j = 1; j < 999; j++)
                next[i][j] = grid[i - 1][j] + grid[i + 1][j];
        for (int i = 1; i < 999; i++) {
#pragma GCC unroll 2
            for (int j = 1; j < 999; j++)
                grid[i][j] = next[i][j - 1] + next[i][j + 1];
            ;
        }
    }
}
void *work(void *);
void start(pthread_t *thread)
{
    pthread_attr_t a; pthread_attr_init(&a); pthread_attr_setschedpolicy(&a, SCHED_FIFO);
    pthread_create(thread, &a, work, 0);
}
struct { float first[N], second[N]; } both;
void in_structure(int n)
{
    for (int i = 0; i < n; i++) both.first[i] = both.second[i] * x[i]; // fix-it: par
}
