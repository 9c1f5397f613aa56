// A way out on an error is an obligation. One on success, and ordinary output, rule the loop out.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <iostream>
double x[1000], y[1000];

void exits(int n)
{
    for (int i = 0; i < n; i++) { // loop: .assumes == ["line 13 does not stop the program"];
        if (x[i] < 0) {
            fprintf(stderr, "bad %d\n", i);
            exit(1);
        }
        y[i] = x[i];
    }
    for (int i = 0; i < n; i++) // loop: .assumes == ["line 19 throws no exception"];
        if (x[i] < 0)
            throw i;
    for (int i = 0; i < n; i++) // loop: .assumes[0] | test("order of the messages");
        if (x[i] < 0)
            std::cerr << "bad " << i << "\n";
    for (int i = 0; i < n; i++) // loop: .parallel == "yes";
        assert(x[i] >= 0);
    for (int i = 0; i < n; i++) // loop: .parallel == "no";
        if (x[i] < 0)
            exit(0);
    for (int i = 0; i < n; i++) // loop: .parallel == "no";
        fprintf(stderr, "%g\n", x[i]);
    for (int i = 0; i < n; i++) // loop: .parallel == "no";
        if (x[i] < 0)
            printf("%d\n", i);
}
