#include <stdlib.h>

int advance(double *work, int n);
struct holder {
    double *data;
};

void steps(int count, int n)
{
    for (int t = 0; t < count; t++) {
        double *flux = malloc(n * sizeof *flux); // expect: mem-alloc "'flux'" "each iteration"
        advance(flux, n);
        free(flux);
    }
}

void step(int n)
{
    double *tank[12];
    for (int s = 0; s < 12; s++)
        tank[s] = malloc(n * sizeof(double)); // expect: mem-alloc "each call"
    for (int s = 0; s < 12; s++)
        advance(tank[s], n);
    for (int s = 0; s < 12; s++)
        free(tank[s]);
}

void keeps(struct holder *holders, int count, int n)
{
    for (int i = 0; i < count; i++)
        holders[i].data = malloc(n * sizeof(double)); // forbid: mem-alloc
}

int frees_on_failure(struct holder *holder, int n)
{
    holder->data = malloc(n * sizeof(double)); // forbid: mem-alloc
    if (advance(holder->data, n) == 0)
        return 0;
    free(holder->data);
    return 1;
}

int main(void)
{
    double *once = malloc(800); // forbid: mem-alloc
    for (int t = 0; t < 1000; t++)
        advance(once, 100);
    free(once);
}
