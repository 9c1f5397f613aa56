// Bounds and subscripts that a condition chooses.
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
double grid[512][512], line[4096];

void chosen_bound(int wide, int rows, int cols)
{
    for (int i = 0; i < (wide && rows > 2 ? rows : cols); i++) // loop: .parallel == "yes";
        for (int j = 0; j < (i % 2 ? rows : cols); j++)        // loop: .parallel == "yes";
            grid[i][j] = i + j;
}

void tiles(int n)
{
    for (int t = 0; t < n; t += 32) { // loop: .parallel == "yes";
        int end = t + 32;
        if (end > n)
            end = n;
        for (int i = t; i < end; i++)
            line[i] = t;
    }
    for (int t = 0; t < n; t += 32) // loop: .parallel | IN("no", "unknown");
        for (int i = t; i < LEAST(t + 33, n); i++)
            line[i] = t;
}

void bound_from_data(int n, int m)
{
    for (int i = 0; i < (line[0] > 0 ? n : m); i++) // loop: .parallel | IN("no", "unknown");
        line[i] = -1;
    for (int i = 0; i < (i < 7 ? n : m); i++) // loop: .parallel | IN("no", "unknown");
        line[i] = -1;
}

void chosen_shift(int n, int up)
{
    for (int i = 1; i < n; i++) // loop: .parallel == "yes";
        line[i + (up > 3 ? 1 : -1)] = i;
    for (int i = 1; i < n; i++) // loop: .parallel | IN("no", "unknown");
        line[i + (i % 3 ? 1 : 0)] = i;
    for (int i = 0; i < n; i++) { // loop: .parallel | IN("no", "unknown");
        int at = i;
        if (at > 100)
            at = 100;
        line[at] = i;
    }
}
