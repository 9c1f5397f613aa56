// Packed triangles, by rows and by columns, and rows that are one element too long.
void lower(int n, double *restrict packed, const double *restrict x)
{
    for (int i = 0; i < n; i++) // loop: .parallel == "yes";
        for (int j = 0; j <= i; j++)
            packed[i * (i + 1) / 2 + j] += x[i] * x[j];
    for (int i = n - 1; i > 0; i--) // loop: .parallel == "yes";
        for (int j = 0; j < i; j++)
            packed[(i * (i - 1) >> 1) + j] += x[i] * x[j];
    for (int i = 0; i < n; i++) // loop: .parallel | IN("no", "unknown");
        for (int j = 0; j <= i; j++)
            packed[i * (i - 1) / 2 + j] += x[i] * x[j];
}

void upper(int n, double *restrict packed, const double *restrict x)
{
    for (int i = 0; i < n; i++) // loop: .parallel == "yes";
        for (int j = i; j < n; j++)
            packed[i * (2 * n - i - 1) / 2 + j] = x[i] * x[j];
    for (int i = 0; i < n; i++) // loop: .parallel == "yes";
        for (int j = i; j < n; j++)
            packed[i + j * (j + 1) / 2] = x[i] * x[j];
    for (int i = 0; i < n; i++) // loop: .parallel | IN("no", "unknown");
        for (int j = 0; j < n; j++)
            packed[i + j * (j + 1) / 2] = x[i] * x[j];
    for (int i = -n; i < n; i++) // loop: .parallel | IN("no", "unknown");
        packed[i * (i + 1) / 2] = x[i + n];
}
