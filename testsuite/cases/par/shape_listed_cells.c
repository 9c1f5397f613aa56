// Parallel if no cell is listed twice. The second list is seen to repeat.
void warm(int n, const int *restrict listed, double *restrict heat)
{
    for (int i = 0; i < n; i++) // loop: .parallel == "assuming";
        heat[listed[i]] = 300 + 0.5 * i;
}
void warm_pairs(double *restrict heat)
{
    static int listed[4096];
    for (int i = 0; i < 4096; i++)
        listed[i] = i / 2;
    for (int i = 0; i < 4096; i++) // loop: .parallel | IN("no", "unknown");
        heat[listed[i]] = 300 + 0.5 * i;
}
