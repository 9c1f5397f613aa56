#include "market.h"

#include <stdio.h>

enum { BOOK = 64 };

int main(void)
{
    struct option book[BOOK];
    double american[BOOK], total = 0;
    for (int i = 0; i < BOOK; i++)
        book[i] = (struct option){100, 80 + i * 0.6, 0.03, 0.15 + 0.003 * i, 1};
    for (int i = 0; i < BOOK; i++)
        american[i] = american_price(&book[i], 3000);
    for (int i = 0; i < BOOK; i++)
        total += american[i];
    printf("american puts %.9f\n", total);
    for (int i = 0; i < BOOK; i += 16)
        printf("asian call %d: %.9f\n", i, asian_price(&book[i], 40000, 64));
}
