/* Each subscript repeats once the unsigned product has wrapped round. */
#include <stdint.h>

double cell[100000];

void wrapping(int n)
{
    for (unsigned i = 0; i < 100000; i++) /* loop: .parallel == "unknown"; */
        cell[(i * 65536u) >> 16] = i;
    for (uint64_t i = 0; i < n; i++) /* loop: .parallel | IN("unknown", "no"); */
        cell[(uint32_t)(i << 20) >> 20] = i;
    for (unsigned i = 0; i < n; i++) /* loop: .parallel == "unknown"; */
        cell[i * 16777216u] = i;
    for (unsigned i = 0; i < n; i++) /* loop: .parallel == "yes"; */
        cell[i * 1024u] = i;
}
