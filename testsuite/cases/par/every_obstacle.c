// Each obstacle is listed once, the reason first. What a clause can cure is none.
#include <stdio.h>
#include <stdlib.h>
double a[1000], b[1000], total;

void crowded(int n)
{
    double level = 0;
    for (int i = 1; i < n; i++) { // loop: .obstacles[0] == .reason and (.obstacles | length == 6 and (join(" ") | test("early.*'rand'.*'printf'.*'level'.*'a.*'b")));
        if (a[i] < 0)
            break;
        level = level * 0.5 + rand();
        printf("%g\n", level);
        a[i] = a[i - 1];
        b[i] = b[i + 1];
        total += i;
    }
}
