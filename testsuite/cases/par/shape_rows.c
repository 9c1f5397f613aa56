// Rows of a variable length, whose columns are not simply 0 to n.
#define AT(j, k) ((last + 4) * ((k) - top + 2) + (j) - first + 2)

void with_halo(int first, int last, int top, int bottom, double *restrict field)
{
    for (int k = top; k <= bottom; k++) // loop: .assumes == ["'first' is at least '-3'"];
        for (int j = first; j <= last; j++)
            field[AT(j, k)] = j;
    for (int k = top; k <= bottom; k++) // loop: .parallel | IN("no", "unknown");
        for (int j = first; j <= 2 * last + first; j++)
            field[AT(j, k)] = j;
}

void two_strides(long rows, long cols, long down, long across, double *restrict a)
{
    for (long y = 0; y < rows; y++) // loop: .parallel == "assuming" and (.assumes | join(" ") | test("'down.* is at least"));
        for (long x = 0; x < cols; x++)
            a[x * across + y * down] = x;
}

void pixels(int n, int step, unsigned char *restrict out)
{
    for (int i = 0; i < n; i++) { // loop: .parallel == "assuming" and (.assumes | index("'step' is at least '4'"));
        out[i * step] = i;
        out[i * step + 3] = 255;
    }
}

void two_rows(int rows, int lo, int hi, int lead, double *restrict c)
{
    for (int j = 0; j < rows; j += 2)
        for (int i = lo; i < hi; i++) { // loop: .parallel == "assuming";
            c[j * lead + i] += i;
            c[(j + 1) * lead + i] += i;
        }
    for (int i = lo; i < hi; i++) // loop: .parallel | IN("no", "unknown");
        c[i] = c[i + lead];
}

void made_one(int n, int m, unsigned long cols, double *restrict a, double (*restrict b)[100])
{
    for (int i = 0; i < n * m; i++) // loop: .parallel | IN("yes", "assuming");
        a[(i / n) * (n + 2) + i % n] = i;
    for (unsigned long i = 0; i < 50 * cols; i++) // loop: .parallel | IN("yes", "assuming");
        b[i / cols][i % cols] = i;
    for (int i = 0; i < n * m; i++) // loop: .parallel | IN("no", "unknown");
        a[i / n + i % n] = i;
    for (int i = 0; i < n * m; i++) // loop: .parallel | IN("no", "unknown");
        a[(i / m) * n + i % n] = i;
}

struct view {
    unsigned long top, left, down, across, lead;
};

void viewed(long rows, unsigned long cols, struct view v, double *restrict a)
{
    for (long r = 0; r < rows; r++) // loop: .parallel == "assuming";
        for (unsigned long c = 0; c < cols; c++)
            a[(r * v.down + v.top) * v.lead + c * v.across + v.left] += c;
}

void either_order(int n, _Bool by_rows, const _Bool *restrict each, double *restrict a)
{
    for (int i = 0; i < n; i++) // loop: .parallel == "yes";
        if (by_rows)
            a[i] = i;
        else
            a[n - i] = i;
    for (int i = 0; i < n; i++) // loop: .parallel | IN("no", "unknown");
        if (each[i])
            a[i] = i;
        else
            a[n - i] = i;
}
