// Subscripts and lengths that come from data.
#include <stdlib.h>
enum { CAP = 64 };

void boxes(int n, const int *restrict count, const int *restrict inner, double (*restrict force)[3])
{
    for (int box = 0; box < n; box++) // loop: .assumes == ["'count[box]' is always at most 64"];
        for (int k = CAP * box; k < CAP * box + count[box]; k++)
            for (int axis = 0; axis < 3; axis++)
                force[k][axis] *= 0.5;
    for (int i = 0; i < n; i++) // loop: .parallel == "assuming" and (.assumes | length) == 2;
        for (int at = CAP * inner[i], k = 0; k < count[inner[i]]; k++, at++)
            force[at][0] = 0;
    for (int box = 0; box < n; box++) // loop: .parallel | IN("no", "unknown");
        for (int k = CAP * box; k < CAP * box + count[box]; k++)
            force[k + 1][0] = force[k][0];
}

void rows(int n, const int *restrict first, const int *restrict column, double *restrict entry)
{
    for (int r = n; r > 0; r--) // loop: .assumes == ["'first[r - 1]' never falls as its subscript rises"];
        for (int e = 0; e < first[r] - first[r - 1]; e++)
            entry[first[r - 1] + e] = r;
    for (int r = 0; r < n; r++) // loop: .parallel | IN("no", "unknown");
        for (int e = first[r]; e <= first[r + 1]; e++)
            entry[e] = r;
    for (int r = 0; r < n; r++) // loop: .parallel | IN("no", "unknown");
        for (int e = first[r]; e < first[r + 2]; e++)
            entry[e] = r;
    for (int r = 0; r < n; r++) // loop: .parallel | IN("no", "unknown");
        for (int e = first[r]; e < first[r + 1]; e++)
            entry[column[e]] = r;
}

void tallies(int n, const int *restrict key, const double *restrict x, double *restrict sum,
             int *restrict head, int *restrict next, const unsigned char *restrict text)
{
    for (int i = 0; i < n; i++) // loop: .parallel | IN("no", "unknown");
        sum[key[i]] += x[i];
    for (int i = 0; i < n; i++) // loop: .parallel | IN("no", "unknown");
        sum[(int)(x[i] * 8)] = i;
    for (int i = 0; i < n; i++) // loop: .parallel | IN("no", "unknown");
        sum[text[i]] = i;
    for (int i = 0; i < n; i++) { // loop: .parallel | IN("no", "unknown");
        next[i] = head[key[i]];
        head[key[i]] = i;
    }
    for (int i = 0; i < n; i++) // loop: .parallel | IN("no", "unknown");
        sum[key[i]] = sum[key[i] + 1];
}

static const int twice[] = {4, 1, 4, 0}, once[] = {4, 1, 3, 0};
int drawn[1000], turned[1000], falling[1001];
double cell[4000];

void fill(void)
{
    for (int i = 0; i < 1000; i++) {
        drawn[i] = rand() % 1000;
        turned[i] = 999 - i;
        falling[i] = 1000 - i;
    }
}

void seen(int n)
{
    for (int i = 0; i < n; i++) // loop: .parallel == "unknown";
        cell[twice[i]] = i;
    for (int i = 0; i < n; i++) // loop: .parallel == "assuming";
        cell[once[i]] = i;
    for (int i = 0; i < n; i++) // loop: .parallel == "unknown";
        cell[drawn[i]] = i;
    for (int i = 0; i < n; i++) // loop: .parallel == "assuming";
        cell[turned[i]] = i;
    for (int r = 0; r < n; r++) // loop: .parallel == "unknown";
        for (int e = falling[r]; e < falling[r + 1]; e++)
            cell[e] = r;
}
