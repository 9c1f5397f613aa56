// Unsigned and truncating arithmetic. Each loop that is not "yes" has a dependence for some arguments
// that make it wrap round; the others are ordinary.
#include <stddef.h>
#include <stdint.h>

void ordinary(unsigned n, unsigned m, unsigned lo, size_t count, size_t base, int *restrict a)
{
    for (unsigned i = 0; i < n; i++) // loop: .parallel == "yes";
        for (unsigned j = 0; j < m; j++)
            a[i * m + j] += 1;
    for (unsigned i = 0; i < n; i++) // loop: .parallel == "yes";
        for (unsigned j = 0; j < 8192; j++)
            a[i * 8192 + j] += 1;
    for (unsigned i = 1; i < n - 1; i++) // loop: .parallel == "yes";
        if (a[3 * i + lo])
            a[3 * i + 1 + lo] = 0;
    for (unsigned i = 0; i < n; i++) // loop: .parallel == "yes";
        a[i] = a[i + n];
    for (int i = 0; i < (int)count; i++) // loop: .parallel == "yes";
        a[i + (int)base] *= 2;
    for (size_t i = count; i > 0; i--) // loop: .parallel == "yes";
        a[base + i - 1] *= 2;
}

void negative_in_disguise(unsigned n, unsigned k, size_t wide, int *restrict a)
{
    if (k >= n)
        for (unsigned i = 1; i < n; i++) // loop: .parallel != "yes";
            a[i] = a[i + k];
    if (k > 100)
        for (int i = 1; i < 100; i++) // loop: .parallel != "yes";
            a[i] = a[i + (int)k];
    if (wide > 100)
        for (size_t i = 1; i < 100; i++) // loop: .parallel != "yes";
            a[i] = a[i + wide];
    if (k > 100 && (int)k < 0)
        for (int i = 1; i < 100; i++) // loop: .parallel != "yes";
            a[2 * i] = a[i];
}

void truncated(long n, long big, int *restrict a)
{
    if (big > 1000)
        for (long i = 0; i < 1000; i++) // loop: .parallel != "yes";
            a[i] = a[(int)(big + i)];
    for (long i = 0; i < n; i++) // loop: .parallel != "yes";
        a[(uint32_t)(i << 16 << 14)] = i;
    for (long i = 0, at = 0; i < 100; i++, at += 1L << 32) // loop: .parallel != "yes";
        a[(int)at] = i;
    for (long i = 0; i < n; i++) // loop: .parallel != "yes";
        a[(uint16_t)i] = i;
}

static void strided(long stride, int *restrict a)
{
    for (long i = 0; i < 100; i++) // loop: .parallel != "yes";
        a[(int)(i * stride)] = i;
}

void hashed(unsigned n, int *restrict a)
{
    strided(1L << 32, a);
    for (unsigned i = 0; i < n; i++) { // loop: .parallel != "yes";
        unsigned h = i * 4096;
        if (h < 100)
            a[h] = i;
    }
    for (unsigned i = 0, h = 0; i < n; i++, h += 0x40000000) // loop: .parallel != "yes";
        if (h < 100)
            a[h] = i;
    for (unsigned i = 0; i < n; i++) // loop: .parallel != "yes";
        a[i * 128 / 128] = i;
    for (unsigned i = 0; i < n; i++) // loop: .parallel != "yes";
        a[(i << 22) >> 22] = i;
}

void round_the_top(int *restrict a)
{
    unsigned half = 0x80000000;
    for (unsigned i = 0xfffffff0; i != 16; i++) // loop: .parallel != "yes";
        a[(i + 16) / 2] = i;
    for (unsigned i = 0; i < 50; i++) // loop: .parallel != "yes";
        a[i] = a[i + half + half + 1];
    for (unsigned i = 0; i < 50; i++) // loop: .parallel != "yes";
        if (i - 1 == UINT32_MAX || i == 7)
            a[i % 7] = i;
}
