/* Nests that GCC vectorizes only after it has interchanged, unrolled or fused their loops, or from
   the outside; and loops that need a function inlined. */
float a[256][256], b[256][256], c[256][256], x[256], y[256], points[1024][3];
int counts[1024];

static inline float square(float value) { return value * value; }

void product(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][k] * b[k][j];
}

void columns(void)
{
    for (int i = 0; i < 256; i++)
        for (int j = 1; j < 256; j++)
            a[j][i] = a[j - 1][i] + b[j][i];
}

void column_sums(int rows)
{
    for (int i = 0; i < 256; i++) {
        float sum = 0;
        for (int j = 0; j < rows; j++)
            sum += a[j][i] * x[j];
        y[i] = sum;
    }
}

void lengths(float *restrict out, int n)
{
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < 3; k++)
            sum += square(points[i][k]);
        out[i] = sum;
    }
}

void triangle(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            a[i][j] += square(b[i][j]);
}

void every_third(int n)
{
    for (int i = 0; i < n; i += 3)
        counts[i / 3] += i;
}

static inline int doubled(int value) { return 2 * value; }

void conditional(int *restrict out, const int *in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = in[i] > 0 ? doubled(in[i]) : 0;
}

float sum_of_four(const float *values)
{
    float sum = 0;
    for (int i = 0; i < 4; i++)
        sum += values[i];
    return sum;
}
