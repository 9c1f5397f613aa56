// Limits, steps and counters, as they are written and as macros make them.
#include <math.h>
#include <stddef.h>
#define N 100000
#define REAL_N 1e5
#define HALF(n) ((n) / 2.0)
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))
#define BOTH N && 1
#define EACH(i, n) for (int i = 0; i < n; i++)
#define BODY s += x[i] * y[i]
#define SUM(name, ...) float name(__VA_ARGS__) { float s = 0;
#define DONE return s; }
float x[N], y[N];
static const double many = 1e5;
struct box { int count; };
enum colour { FIRST, LAST = N };

SUM(plain, int n)
    for (int i = 0; i < n; i++) BODY; // fix-it: par vec gpu
DONE
SUM(reversed, struct box *b)
    for (long i = 0; b->count > i; i = 2 + i) BODY; // fix-it: par vec
DONE
SUM(clamped, int n)
    for (int i = 0; /* ; */ i < SMALLER(n, N); // fix-it: par vec
         i += 1) BODY;
DONE
SUM(cast, int n)
    for (int i = 0; i < (int)REAL_N; i++) BODY; // fix-it: par vec
DONE
SUM(shifted, int n)
    for (int i = 0; i < 1 << 16; i++) <% BODY; %> // fix-it: par vec
DONE
SUM(real_literal, void)
    for (int i = 0; i < 1e5; i++) BODY; // asks: "integer limits"
DONE
SUM(real_macro, void)
    for (int i = 0; i < REAL_N; i++) BODY; // asks: "integer limits"
DONE
SUM(real_argument, void)
    for (int i = 0; i < SMALLER(1e5, N); i++) BODY; // asks: "integer limits"
DONE
SUM(real_body, void)
    for (int i = 0; i < HALF(N); i++) BODY; // asks: "integer limits"
DONE
SUM(real_constant, void)
    for (int i = 0; i < many; i++) BODY;
DONE
SUM(real_call, void)
    for (int i = 0; i < pow(2, 16); i++) BODY;
DONE
SUM(real_cast, int n)
    for (int i = 0; i < (double)n; i++) BODY;
DONE
SUM(real_step, int n)
    for (int i = 0; i < n; i += 1.0) BODY;
DONE
SUM(loose_macro, void)
    for (int i = 0; i < BOTH; i++) BODY; // asks: "write it out"
DONE
SUM(bracketed, int n)
    for (int i = 0; (i < n); (i++)) BODY;
DONE
SUM(own_size, int n)
    for (int i = 0; i < n + i * 0; i++) BODY;
DONE
SUM(named, void)
    for (enum colour i = FIRST; i < LAST; i++) BODY;
DONE
SUM(wide, int n)
    for (__int128 i = 0; i < n; i++) BODY;
DONE
SUM(narrow, void)
    for (short i = 0; i < 30000; i = i + 2) BODY;
DONE
SUM(hidden, int n)
    EACH(i, n) BODY; // asks: "write it out"
DONE
SUM(walk, int n, int k)
    for (float *p = x; p < x + n; p = p + 1 + 1) s += *p;
DONE
SUM(walk_until, int n)
    for (float *p = x; p != x + n; ++p) s += *p; // fix-it: par vec
DONE
SUM(two_counters, int n)
    for (int i = 0, j = 0; i < n; i++, j++) s += x[i] * y[j]; // asks: "one counter"
DONE
SUM(limit_in_clause, int n)
    int t = n;
    for (int i = t - n; i < n; i++) { t = i / 2; s += x[t]; } // asks: "take 't' out"
DONE
