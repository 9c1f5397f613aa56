/* Sums say that they change rounding; counts and extremes do not need to. */
enum { N = 1000000 };
double x[N];
unsigned char pixel[N];
long tally[256], huge[N];
int target[N];

double sum(void)
{
    double s = 0;
    for (int i = 0; i < N; i++) /* expect: par-reduction "reduction(+:s)" "changes rounding" */
        s += x[i];
    return s;
}

void histogram(void)
{
    for (int i = 0; i < N; i++) /* expect: par-reduction "reduction(+:tally[:256])" */
        tally[pixel[i]]++;
}

void too_large_to_copy(void)
{
    for (int i = 0; i < N; i++) /* forbid: par- */
        huge[target[i]]++;
}

struct totals {
    double mass;
    long count;
};

void members(struct totals *restrict totals)
{
    for (int i = 0; i < N; i++) /* expect: par-reduction "totals->mass" "local variable" */
        totals->mass += x[i];
}

int place_of_largest(void)
{
    double most = 0;
    int at = 0;
    for (int i = 0; i < N; i++) /* expect: par-reduction "'most' and 'at' together" loop: .clauses == ""; */
        if (x[i] > most) {
            most = x[i];
            at = i;
        }
    return at;
}

int truncated_at_every_step(void)
{
    int s = 0;
    for (int i = 0; i < N; i++) /* forbid: par- */
        s += x[i];
    return s;
}

double marks_each_record(void)
{
    double most = 0;
    for (int i = 0; i < N; i++) /* forbid: par- */
        if (x[i] > most) {
            most = x[i];
            pixel[i] = 1;
        }
    return most;
}

long two_operators(void)
{
    long s = 0;
    for (int i = 0; i < N; i++) { /* forbid: par- */
        s += target[i];
        s *= 3;
    }
    return s;
}

long subtracted_from_the_term(void)
{
    long s = 0;
    for (int i = 0; i < N; i++) /* forbid: par- */
        s = target[i] - s;
    return s;
}

long sometimes_reset(void)
{
    long s = 0;
    for (int i = 0; i < N; i++) /* forbid: par- */
        s = target[i] ? s + target[i] : 0;
    return s;
}
