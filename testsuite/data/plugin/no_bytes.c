// Accesses, elements and members of size 0, in each place where a size divides.
#include <string.h>
struct none {};
struct holder { struct none nothing; int empty[0]; float x; };
void mark(char *to, const char *from, int n)
{
    for (int i = 0; i < n; i++) {
        memcpy(to + i, from, 0);
        to[i] = 1;
    }
}
void clear(float *a, int n)
{
    for (int i = 1; i < n; i++) {
        memset(a + 8 * i, 0, 0);
        memmove(a + i, a + i - 1, 0);
    }
}
void take(struct none *, int (*)[0]);
void empty_elements(struct none *a, int (*rows)[0], struct holder *h, int n)
{
    struct none local[4];
    for (int i = 1; i < n; i++) {
        a[i] = a[i - 1];
        local[i & 3] = h[i].nothing;
        rows[i][0] = rows[i - 1][0] + h[i].empty[0];
    }
    for (int i = 0; i < n; i++)
        take(&a[2 * i], &rows[i]);
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        rows[i][0] += 1;
}
void strided(char *a, int n)
{
    for (int i = 0; i < n; i++)
        bzero(a + 64 * i, 3);
}
