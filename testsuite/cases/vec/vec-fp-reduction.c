float dot(const float *x, const float *y, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++) /* first: vec-fp-reduction "is vectorized, but" "omp simd reduction(+:sum)" loop: .vectorized; */
        sum += x[i] * y[i];
    return sum;
}

float largest(const float *x, int n)
{
    float best = x[0];
    for (int i = 1; i < n; i++) /* first: vec-fp-reduction "maximum 'best'" "reduction(max:best)" "NaN" */
        if (x[i] > best)
            best = x[i];
    return best;
}

int where_least(const float *x, int n)
{
    float least = x[0];
    int at = 0;
    for (int i = 1; i < n; i++) /* first: vec-fp-reduction "minimum 'least'" "'at' follows it" */
        if (x[i] < least) {
            least = x[i];
            at = i;
        }
    return at;
}

/* Compensated summation depends on its order. */
double compensated(const double *x, int n)
{
    double sum = 0, lost = 0;
    for (int i = 0; i < n; i++) { /* first: vec-dependence forbid: vec-fp-reduction */
        double term = x[i] - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    return sum;
}

long whole_numbers(const int *x, int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++) /* forbid: vec- */
        sum += x[i];
    return sum;
}
