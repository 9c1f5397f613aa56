/* Scratch arrays and reductions into arrays, each beside its near miss. */
enum { N = 2000, M = 64 };
double a[N][M], b[N][M], global_scratch[M];
int key[N * M];

void scratch(int m)
{
    double w[M];
    for (int i = 0; i < N; i++) { /* loop: .clauses == "private(w)"; */
        for (int j = 0; j < m; j++)
            w[j] = a[i][j];
        for (int j = 0; j < m; j++)
            b[i][j] = w[m - 1 - j];
    }
}

void variable_length(int m)
{
    double w[m];
    for (int i = 0; i < N; i++) { /* loop: .clauses == "private(w)"; */
        for (int j = 0; j < m; j++)
            w[j] = a[i][j];
        for (int j = 1; j < m; j++)
            b[i][j] = w[j] - w[j - 1];
    }
}

void fixed_border(void)
{
    double w[M] = {0};
    for (int i = 0; i < N; i++) { /* loop: .clauses == "firstprivate(w)"; */
        for (int j = 1; j < M; j++)
            w[j] = a[i][j];
        for (int j = 1; j < M; j++)
            b[i][j] = w[j - 1];
    }
}

void kept_afterwards(void)
{
    for (int i = 0; i < N; i++) { /* loop: .clauses == "firstprivate(global_scratch) lastprivate(global_scratch)"; */
        for (int j = 0; j < M; j++)
            global_scratch[j] = a[i][j];
        for (int j = 0; j < M; j++)
            b[i][j] = global_scratch[M - 1 - j];
    }
}

void near_misses(double *heap)
{
    double w[M] = {0}, *alias = w;
    for (int i = 0; i < N; i++) /* loop: .parallel == "no"; */
        for (int j = 0; j < M - 1; j++) {
            w[j] = a[i][j];
            b[i][j] = w[j + 1];
        }
    for (int i = 0; i < N; i++) { /* loop: .parallel == "no"; */
        for (int j = 0; j < M; j++)
            if (a[i][j] > 0)
                w[j] = a[i][j];
        for (int j = 0; j < M; j++)
            b[i][j] = w[j];
    }
    for (int i = 0; i < N; i++) { /* loop: .assumes == ["each thread is given its own 'w'"]; */
        for (int j = 0; j < M; j++)
            alias[j] = a[i][j];
        for (int j = 0; j < M; j++)
            b[i][j] = alias[M - 1 - j];
    }
    for (int i = 0; i < N; i++) { /* expect: par-loop "a buffer of its own in place of 'heap'" */
        for (int j = 0; j < M; j++)
            heap[j] = a[i][j];
        for (int j = 0; j < M; j++)
            b[i][j] = heap[M - 1 - j];
    }
}

void sections(long *restrict tally, int bins)
{
    for (int i = 0; i < N * M; i++) /* loop: .clauses == "reduction(+:tally[:16])"; */
        tally[key[i] & 15]++;
    for (int i = 0; i < N * M; i++) /* loop: .clauses == "reduction(+:tally[:bins])"; */
        tally[key[i] % bins]++;
    for (int i = 0; i < N * M; i++) { /* loop: .clauses == "reduction(+:tally[:bins])"; */
        int bin = key[i];
        if (bin >= bins)
            bin = bins - 1;
        tally[bin]++;
    }
    for (int i = 0; i < N * M; i++) /* loop: .parallel == "unknown"; */
        tally[key[i]]++;
    for (int i = 0; i < N * M; i++) /* loop: .parallel == "unknown"; */
        key[i] = tally[key[i] & 15]++;
}
