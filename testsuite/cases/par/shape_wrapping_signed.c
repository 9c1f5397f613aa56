// flags: -fwrapv;
void wrapped(int n, int m, int *restrict a)
{
    for (int i = 0; i < n; i++) // loop: .parallel == "yes";
        for (int j = 0; j < m; j++)
            a[i * m + j] += 1;
    for (int i = 0; i < n; i++) { // loop: .parallel != "yes";
        int h = i * 65536;
        if (h >= 0 && h < 100)
            a[h] = i;
    }
}
