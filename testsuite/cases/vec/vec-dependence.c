#define N 4096
float a[N], b[N], c[N], d[N];

void recurrences(int n, float decay)
{
    for (int i = 1; i < n; i++) { /* first: vec-dependence "'a[i - 1]' from the one before" "distance 1" "true recurrence" "is independent" */
        d[i] += b[i] * c[i];
        a[i] += decay * a[i - 1] + d[i];
    }
}

float filter(int n, float decay)
{
    float state = 0;
    for (int i = 0; i < n; i++) { /* first: vec-dependence "'state'" "true recurrence" */
        state = decay * state + b[i];
        a[i] = state;
    }
    return state;
}

void backwards(int n)
{
    for (int i = 1; i < n - 1; i++) { /* first: vec-dependence "'b[i - 1]'" "reorder the statements" */
        a[i] = b[i - 1] + c[i];
        b[i] = b[i + 1] - d[i];
    }
}

void reads_late(int n)
{
    for (int i = 0; i < n - 1; i++) { /* first: vec-dependence "'a[i + 1]' must be read" "temporary" */
        a[i] = b[i] * c[i];
        b[i] = a[i] * a[i + 1];
    }
}

void crossing(void)
{
    for (int i = 0; i < N; i++) /* first: vec-dependence "subscripts cross" */
        a[i] = a[N - 1 - i] + b[i];
}

void delayed(int n)
{
    float previous = 0;
    for (int i = 0; i < n; i++) { /* first: vec-dependence "'previous'" "peel off the first" */
        a[i] = b[i] + previous;
        previous = b[i];
    }
}

void ramp(int n)
{
    float x = 0;
    for (int i = 0; i < n; i++) { /* first: vec-dependence "from the loop's index" "rounding" */
        a[i] = x * b[i];
        x += 0.1f;
    }
}

void linearized(double *grid, int rows, int width)
{
    for (int r = 0; r < rows; r++)
        for (int k = 1; k < width; k++) /* first: vec-dependence "'grid[r * width + k - 1]'" */
            grid[r * width + k] *= grid[r * width + k - 1];
}

void variable_length(int rows, int width, double grid[rows][width])
{
    for (int r = 0; r < rows; r++)
        for (int k = 1; k < width; k++) /* first: vec-dependence "'grid[r][k - 1]'" */
            grid[r][k] *= grid[r][k - 1];
}

void walking(double *p, const double *end)
{
    while (++p < end) /* first: vec-dependence "'p[-1]'" "true recurrence" */
        *p *= p[-1];
}

void far_enough(int n)
{
    for (int i = 16; i < n; i++) /* forbid: vec- */
        a[i] += a[i - 16];
}

/* The two variables look like delays, but the value comes back through the array. */
void three_terms(int n, float x)
{
    float older = 1, old = x;
    for (int i = 0; i < n; i++) { /* first: vec-dependence "true recurrence" */
        a[i] = 2 * x * old - older;
        older = old;
        old = a[i];
    }
}
