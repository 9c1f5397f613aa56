// flags: -fno-openmp;
// Directives that this compile passes over, and the next one will not.
#define N 100000
float x[N], grid[1000][1000], total;
#pragma omp threadprivate(total)

float plain(int n)
{
    float s = 0;
    for (int i = 0; i < n; i++) s += x[i]; // fix-it: par vec
    return s;
}
void per_thread(int n)
{
    for (int i = 0; i < n; i++) total += x[i]; // asks: "'total' is threadprivate"
}
float has_one(int n)
{
    float s = 0;
#pragma omp parallel for reduction(+:s)
    for (int i = 0; i < n; i++) s += x[i];
#pragma omp parallel for collapse(2) reduction(+:s)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) s += grid[i][j];
    return s;
}
