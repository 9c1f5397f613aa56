#include <cstdio>
#include <ostream>
#include <unistd.h>

void writes(std::ostream &table, FILE *file, int descriptor, const char *data, int n)
{
    for (int i = 0; i < n; i++)
        table << i << std::endl; // expect: io-small "'std::endl'"
    for (int i = 0; i < n; i++)
        table << i << '\n'; // forbid: io-small
    table << std::endl;     // forbid: io-small
    for (int i = 0; i < n; i++) {
        fputs(data, file);
        if (i % 1000 == 0)
            fflush(file); // forbid: io-small
    }
    for (int i = 0; i < n; i++)
        (void)!write(descriptor, data + i, 1); // expect: io-small "for 1 byte"
    for (int i = 0; i < n; i++)
        (void)!write(descriptor, data, 65536); // forbid: io-small
}
