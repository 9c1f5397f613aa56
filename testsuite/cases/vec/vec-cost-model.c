long volume(const long *extent, unsigned rank)
{
    long product = 1;
    for (unsigned d = 0; d < rank % 6; d++) /* first: vec-cost-model "expects no gain" */
        product *= extent[d];
    return product;
}

/* A real blocker is reported without the cost model beside it. */
void smooth(double *level, int n)
{
    for (int i = 1; i < n; i++) /* first: vec-dependence forbid: vec-cost-model */
        level[i] += 0.5 * level[i - 1];
}
