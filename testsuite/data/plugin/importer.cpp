import filters;
void both(float *a, double *b, int n)
{
    smooth(a, n);
    twice(b, n);
}
