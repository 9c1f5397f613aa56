/* Only the real library's functions are known by their names. */
#include "library_lookalikes.h"

enum { N = 100000 };
double x[N];
unsigned short seeds[N][3];
void trap(int, int);
int read(int);

/* Too large to be inlined. */
#define CHECK(k) if (7 * k == i) trap(i, k);
#define TEN(k) CHECK(k) CHECK(k + 1) CHECK(k + 2) CHECK(k + 3) CHECK(k + 4) CHECK(k + 5) CHECK(k + 6) CHECK(k + 7)
#define MANY(k) TEN(k) TEN(k + 10) TEN(k + 20) TEN(k + 30) TEN(k + 40) TEN(k + 50) TEN(k + 60) TEN(k + 70)
static double checked(int i)
{
    MANY(0) MANY(100) MANY(200) MANY(300)
    return i;
}

void others(void)
{
    for (int i = 0; i < N; i++) /* loop: .parallel != "yes"; */
        parity_update(i);
    for (int i = 0; i < N; i++) /* loop: .parallel != "yes"; */
        x[i] = erand48(seeds[i]);
    for (int i = 0; i < N; i++) /* loop: .parallel != "yes" and (.reason // "" | contains("threads") | not); */
        x[i] = sem_score(x[i]);
    for (int i = 0; i < N; i++) /* loop: .parallel != "yes" and .parallel != "no"; */
        x[i] = read(i);
    for (int i = 0; i < N; i++) /* loop: .parallel != "yes"; */
        x[i] = checked(i);
    for (int i = 0; i < N; i++) /* loop: .parallel != "yes"; */
        unreachable(i);
}
