#include <math.h>
#include <string.h>

void change(char *);

void pairs(char *twin, const char *strand)
{
    for (size_t i = 0; i < strlen(strand); i++) // expect: op-invariant "'strlen(strand)'" "do not overlap"
        twin[i] = strand[i] ^ 1;
}

void decays(double *y, int n, double rate)
{
    for (int i = 0; i < n; i++)
        y[i] *= exp(-rate); // expect: op-invariant "errno"
    for (int i = 0; i < n; i++)
        y[i] *= exp(-rate * i); // forbid: op-invariant
}

int gcc_moves_it(const char *text)
{
    int count = 0;
    for (size_t i = 0; i < strlen(text); i++) // forbid: op-invariant
        count += text[i] == 'a';
    return count;
}

void cuts(char *text)
{
    for (size_t i = 0; i < strlen(text); i++) // forbid: op-invariant
        text[i] = text[i] == ',' ? 0 : text[i];
    for (size_t i = 0; i < strlen(text); i++) // forbid: op-invariant
        change(text);
}
