// An element that is only added to is a sum, and no recurrence.
typedef double bands[3];
void radiate(int a, int n, bands *restrict heat, const bands *restrict glow, const double *restrict view)
{
    for (int b = 0; b < n; b++) { // expect: vec-dependence "it only gathers terms"
        if (view[b] < 0.01) continue;
        for (int band = 0; band < 3; band++) heat[a][band] += view[b] * glow[b][band];
    }
}
