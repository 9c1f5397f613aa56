/* The loops that OpenMP makes have no place of their own, or that of the directive. */
enum { N = 600 };
float plate[N][N], next[N][N];

void relax(void)
{
#pragma omp parallel for
    for (int y = 1; y < N - 1; y++)     /* loop: .fate == "scalar"; forbid: vec- */
        for (int x = 1; x < N - 1; x++) /* loop: .fate == "vector"; */
            next[y][x] = plate[y - 1][x] + plate[y + 1][x] + plate[y][x - 1] + plate[y][x + 1];
}

float total(void)
{
    float sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int y = 1; y < N - 1; y++) /* loop: .fate == "scalar"; forbid: vec- */
#pragma omp simd reduction(+ : sum)
        for (int x = 1; x < N - 1; x++) { /* loop: .fate == "vector"; forbid: vec- */
            sum += next[y][x];
            plate[y][x] = next[y][x];
        }
    return sum;
}

float total_in_order(void)
{
    float sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int y = 1; y < N - 1; y++)     /* loop: .fate == "scalar"; forbid: vec- */
        for (int x = 1; x < N - 1; x++) /* loop: .fate == "vector"; expect: vec-fp-reduction */
            sum += next[y][x];
    return sum;
}

float total_of_row(const float *row, int n)
{
    float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (int x = 0; x < n; x++) /* loop: .fate == "vector"; forbid: vec- */
        sum += row[x];
    return sum;
}
