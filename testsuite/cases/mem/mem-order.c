enum { N = 2000 };
double sales[N][N], average[N], a[N][N], b[N][N], c[N][N];
int ends[N];
void note(double);

void zero_then_column(void)
{
    for (int shop = 0; shop < N; shop++) {
        average[shop] = 0;
        for (int day = 0; day < N; day++) // expect: mem-order "'shop' is inside" "loops of their own"
            average[shop] += sales[day][shop];
        average[shop] /= N;
    }
}

void product(int n, double *restrict out, const double *left, const double *right)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++) // expect: mem-order "'sum' then needs an element for each 'j'"
                sum += left[i * n + k] * right[k * n + j];
            out[i * n + j] = sum;
        }
}

void rows(int n, double **to, double **from)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) // expect: mem-order "to another row" "rows of 'to' are distinct"
            to[i][j] += from[i][j];
}

void triangle(void)
{
    for (int j = 0; j < N; j++)
        for (int i = j; i < N; i++) // expect: mem-order "must be rewritten"
            a[i][j] += b[i][j];
}

double total(void)
{
    double sum = 0;
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++) // expect: mem-order "changes rounding"
            sum += a[i][j] > 0 ? a[i][j] : 0;
    return sum;
}

void in_order(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) // forbid: mem-order
            a[i][j] += b[i][j];
}

void transposes(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) // forbid: mem-order
            a[j][i] = b[i][j];
}

void needs_the_next_row_of_the_last_column(void)
{
    for (int j = 1; j < N; j++)
        for (int i = 0; i < N - 1; i++) // forbid: mem-order
            a[i][j] = a[i + 1][j - 1] + b[i][j];
}

void needs_the_last_result(void)
{
    for (int j = 1; j < N; j++) {
        average[j] = average[j - 1];
        for (int i = 0; i < N; i++) // forbid: mem-order
            average[j] += a[i][j];
    }
}

void hands_a_value_on(void)
{
    double last = 0;
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++) // forbid: mem-order
            a[i][j] = last = 0.5 * last + b[i][j];
}

void ragged(void)
{
    for (int j = 0; j < N; j++)
        for (int i = 0; i < ends[j]; i++) // forbid: mem-order
            a[i][j] += b[i][j];
}

void tells(void)
{
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++) // forbid: mem-order
            note(a[i][j]);
}

void gcc_exchanges_them(void)
{
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++) // forbid: mem-order
            c[i][j] = a[i][j] + b[i][j];
}
