// Counters that are global or static.
int i, j;
static int k;
double grid[100][100];

void global(double *x, int n)
{
    for (i = 0; i < 100; i++) // loop: .parallel == "yes" and (.clauses | test("lastprivate.*j"));
        for (j = 0; j < 100; j++) // loop: .parallel == "yes";
            grid[i][j] = i + j;
    for (k = 0; k < n; k++) // loop: .parallel == "yes" and .clauses == "";
        x[k] = k;
    for (i = 1; i < n; i++) // loop: .parallel == "no";
        x[i] = x[i - 1];
}

static double peek(void) { return i; }
static void skip(void) { j++; }

void disturbed(int *counts, double *x)
{
    for (i = 0; i < 100; i++) // loop: .parallel | IN("no", "unknown");
        counts[i] = 0;
    for (i = 0; i < 100; i++) // loop: .parallel | IN("no", "unknown");
        x[i] = peek();
    for (j = 0; j < 100; j++) // loop: .parallel | IN("no", "unknown");
        if (x[j] > 0)
            skip();
    for (int m = 0; m < 100; m++) { // loop: .parallel == "assuming" and .clauses == "";
        static double t;
        t = x[m];
        x[m] = t * t;
    }
}
