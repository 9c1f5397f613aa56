// Parallel with private(buf), if 'used' is at most 'len'.
static double grid[256][256];
int len = 256, used = 256;
static void smooth(double *b, int n)
{
    for (int i = 1; i < n; i++) b[i] = 0.5 * (b[i] + b[i - 1]);
}
void rows(void)
{
    double buf[256];
    // the sizes agree at run time, but the compiler cannot see it
    for (int r = 0; r < 256; r++) { // loop: .clauses == "private(buf)" and .assumes == ["'len' is at least 'used'"];
        for (int i = 0; i < len; i++) buf[i] = grid[r][i];
        smooth(buf, used);
        for (int i = 0; i < len; i++) grid[r][i] = buf[i];
    }
}
double *get(void) { return grid[0]; }

static void blend(int filled, int read)
{
    double row[256] = {0};
    for (int r = 0; r < 256; r++) { // loop: .parallel | IN("no", "unknown");
        for (int i = 0; i < filled; i++) row[i] = grid[r][i];
        for (int i = 0; i < read; i++) grid[r][i] = row[i] += 1;
    }
}
void too_far(void) { blend(100, 200); }

void only_the_first(int n)
{
    double row[256] = {0};
    for (int r = 0; r < 256; r++) { // loop: .parallel | IN("no", "unknown");
        row[0] = 0;
        for (int i = 0; i < n; i++) grid[r][i] = row[i] += 1;
    }
}
