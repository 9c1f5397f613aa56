// flags: -O2
// Each argument picks a library call that takes nearly all of the run.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <stdexcept>
#include <string>

static int compare(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }

int main(int, char **argv)
{
    static char text[1 << 16], other[1 << 16];
    const std::string mode = argv[1];
    long sum = 0;
    if (mode == "formatting")
        for (int i = 0; i < 1000000; i++)
            sum += snprintf(text, sizeof text, "%g", i * 0.37); /* formatting */
    if (mode == "exceptions")
        for (int i = 0; i < 200000; i++)
            try {
                throw std::range_error("none"); /* exceptions */
            } catch (const std::exception &) {
                sum++;
            }
    if (mode == "tree") {
        std::map<int, int> counts;
        for (unsigned i = 0; i < 3000000; i++)
            sum += counts[i * 2654435761u % 20011]++; /* tree */
    }
    if (mode == "copying")
        for (int i = 0; i < 300000; i++) {
            memcpy(other, text, sizeof text - i % 2); /* copying */
            text[i % 1000] = other[i % 999] + 1;
        }
    qsort(text, 16, 1, compare);
    printf("%ld\n", sum + text[0]);
}
