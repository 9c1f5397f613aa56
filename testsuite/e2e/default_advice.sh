# shellcheck shell=bash
# What is printed without the option "all". Each test pairs idle advice with its useful twin.

# shown ARG... <SOURCE: prints "LINE RULE" for each default finding, in order, on one line.
shown() {
    cat >x.c
    analysed x.c -O3 -march=x86-64-v3 -fdiagnostics-plain-output -c "$@" >log || echo "failed: $(<log)"
    sed -n 's/^[^:]*:\([0-9]*\):.*\[paradvise:\(.*\)\]$/\1 \2/p' log | sort -n | paste -sd,
}

test_what_an_unrolled_loop_leaves_over_is_short() {
    assert_equal "$(shown <<'END'
double dot(double *a, double *b, int n) { double s = 0; int i = 0;
    for (; i + 2 <= n; i += 2) s += a[i] * b[i] + a[i + 1] * b[i + 1];
    for (; i < n; i++) s += a[i] * b[i];
    return s; }
double masked(double *a, unsigned n) { double s = 0;
    for (unsigned i = n & ~63u; i < n; i++) s += a[i];
    for (long i = (long)n / 8 * 8; i < n; i++) s += a[i] * a[i];
    for (unsigned i = n & ~7u; i < n; i++) s -= a[i];
    return s; }
END
    )" "2 vec-fp-reduction,6 vec-fp-reduction"
}

test_a_condition_caps_a_loop() {
    assert_equal "$(shown <<'END'
double sum(double *a, int n) { double s = 0;
    if (n < 12) for (int i = 0; i < n; i++) s += a[i];
    else for (int i = 0; i < n; i++) s += a[i] * a[i];
    return s; }
END
    )" "3 vec-fp-reduction"
}

test_a_bound_that_is_treated_as_small_is_short() {
    assert_equal "$(shown <<'END'
struct image { int channels, width; float *data; };
int has_alpha(struct image *im) { return im->channels == 3 ? 0 : im->channels != 1; }
int is_line(struct image *im) { return im->width == 1; }
float pixel(struct image *im) { float s = 0; for (int c = 0; c < im->channels; c++) s += im->data[c]; return s; }
float row(struct image *im) { float s = 0; for (int x = 0; x < im->width; x++) s += im->data[x]; return s; }
void pair(float *restrict a, int n, int is_complex) { int parts = is_complex ? 2 : 1;
    for (int p = 0; p <= parts - 1; p++) for (int i = 0; i < n; i++) a[p * n + i] *= 3; }
END
    )" "5 vec-fp-reduction"
}

test_only_moving_data_is_not_worth_a_team() {
    assert_equal "$(shown <<'END'
#include <stdlib.h>
void clear(int n, double a[n][n]) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] = 0; }
void scale(int n, double a[n][n]) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] *= 3; }
void release(void **rows) { for (int i = 0; i < 16384; i++) free(rows[i]); }
END
    )" "3 par-loop"
}

test_interchange_is_not_urged_on_a_transposition() {
    assert_equal "$(shown -fplugin-arg-paradvise-rules='vec-*,mem-*' <<'END'
void turn(int n, double a[restrict n][n], double b[restrict n][n]) { for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[j][i] = b[i][j]; }
void copy(int n, double a[restrict n][n], double b[restrict n][n]) { for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[j][i] = b[j][i]; }
END
    )" "4 mem-order"
}

test_no_remedy_is_news_only_for_a_plain_kernel() {
    assert_equal "$(shown <<'END'
void smooth(double *a, int n) { for (int i = 1; i < n; i++) a[i] += 0.5 * a[i - 1]; }
void powers(double *a, double x, int n) { double p = 1; for (int i = 0; i < n; i++) a[i] = p = p * x + 1; }
double branchy(double *a, int n) { double s = 1; for (int i = 0; i < n; i++) if (a[i] > s) s = s / a[i] + 1; return s; }
long double wide(long double *a, int n) { long double s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
END
    )" "1 vec-dependence"
}

test_an_installed_librarys_header_gets_no_advice() {
    local code='static inline double total(double *a, int n) { double s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
#line 20 "x.c"
double mine(double *a, int n) { return total(a, n); }'
    assert_equal "$(shown <<<'#line 7 "/opt/mine/sums.h"'$'\n'"$code")" "7 vec-fp-reduction"
    assert_equal "$(shown <<<'#line 7 "/usr/include/theirs/sums.h"'$'\n'"$code")" "20 vec-fp-reduction"
}

test_sine_with_cosine_vectorizes_as_advised() {
    local head='#include <math.h>
void f(double *restrict s, double *restrict c, double *restrict x, int n) {'
    local loop='for (int i = 0; i < n; i++)'
    echo "$head $loop { s[i] = sin(x[i]); c[i] = cos(x[i]); } }" >joined.c
    echo "$head $loop s[i] = sin(x[i]); $loop c[i] = cos(x[i]); }" >apart.c
    local cured=joined.c
    [[ $(advise joined.c) != *"take them in two loops"* ]] || cured=apart.c
    assert_silent "paradvise:vec-" advise "$cured" -ffast-math
}

test_one_variable_read_twice_is_named_once() {
    cat >x.c <<'END'
void size(int *width); void log_it(void);
void fill(float *a, int height) { int width; size(&width); int pitch = width; log_it();
    for (int y = 0; y < height; y++) for (int x = 0; x < width; x++) a[y * pitch + x] *= 2; }
END
    assert_has "$(advise x.c)" "this assumes that 'width' keeps its value from line 2"
}

test_a_loop_that_goes_on_after_longer_steps_is_short() {
    assert_equal "$(shown -fplugin-arg-paradvise-rules='par-*' <<'END'
void rows(int m, int n, int wide, double a[restrict m][n]) { int i = 0, end = wide ? 0 : m - 3;
    for (; i < end; i += 4) for (int j = 0; j < n; j++) a[i][j] *= a[i + 3][j];
    if (i + 1 < m) { a[i][0] = 1; i += 2; }
    for (; i < m; i++) for (int j = 0; j < n; j++) a[i][j] *= 3; }
END
    )" "2 par-loop"
}

test_a_directive_in_a_macro_is_a_directive() {
    assert_equal "$(shown <<'END'
#define OMP_PARALLEL_FOR
#define my_pragma_openmp(words)
void compute_parallel(int);
void first(int n, double a[n][n]) {
    OMP_PARALLEL_FOR
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] *= 3; }
void second(int n, double a[n][n]) {
    my_pragma_openmp(parallel for)
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] *= 5; }
void third(int n, double a[n][n]) {
    compute_parallel(n);
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] *= 7; }
END
    )" "12 par-loop"
}

test_a_pass_beside_a_nest_is_overshadowed() {
    assert_equal "$(shown -fplugin-arg-paradvise-rules='vec-*' <<'END'
double both(int n, double a[n][n], double *x) { double s = 0, t = 0;
    for (int i = 0; i < n; i++) s += x[i] * x[i];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) t += a[i][j] * s;
    for (int i = 0; i < n * n; i++) s += x[i];
    return s + t; }
double either(int n, double a[n][n], double *x) { double s = 0;
    if (x) for (int i = 0; i < n; i++) s += x[i] * x[i];
    else for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) s += a[i][j];
    return s; }
typedef double four __attribute__((vector_size(32)));
double by_hand(four *a, double *rest, int n, int m) { four v = {0}; double s = 0;
    for (int i = 0; i < n; i++) v += a[i];
    for (int i = 0; i < m; i++) s += rest[i];
    return s + v[0]; }
END
    )" "4 vec-fp-reduction,5 vec-fp-reduction,8 vec-fp-reduction,10 vec-fp-reduction"
}

test_setting_up_a_table_is_not_a_kernel() {
    assert_equal "$(shown <<'END'
#include <math.h>
void window(double *w, int n) { for (int i = 0; i < n; i++) w[i] = sin(3.14 * i / n); }
void apply(double *w, int n) { for (int i = 0; i < n; i++) w[i] = sin(w[i]); }
void escape(int n, int out[n][n]) { for (int y = 0; y < n; y++) for (int x = 0; x < n; x++) {
    double z = 0; int k = 0; while (z < 4 && k < 999) z = z * z + x - 0.1 * y, k++; out[y][x] = k; } }
END
    )" "3 vec-call,4 par-loop"
}

test_a_helper_for_one_row_gets_no_team() {
    local loop='for (int i = 0; i < n; i++) a[i] = pow(a[i], 2.2) + exp(a[i]) + sin(a[i]) + erf(a[i]); }'
    assert_equal "$(shown -fplugin-arg-paradvise-rules='par-*' <<END
#include <math.h>
double *next_row(void);
static void row(double *a, int n) { $loop
void image(int n) { for (double *a; (a = next_row());) row(a, n); }
void whole(double *a, int n) { $loop
END
    )" "5 par-loop"
}

test_a_headers_loop_that_is_scalar_in_one_unit_says_so() {
    echo '#include <math.h>
static void roots(double *a, int n) { for (int i = 0; i < n; i++) a[i] = sqrt(a[i]); }' >roots.h
    echo '#include "roots.h"
void NAME(double *a, int n) { roots(a, n); }' >x.c
    advise x.c -DNAME=careful >/dev/null && mv out.o careful.o
    advise x.c -DNAME=quick -fno-math-errno >/dev/null && mv out.o quick.o
    assert_silent "in another unit" "$PARADVISE" report careful.o
    assert_has "$("$PARADVISE" report careful.o quick.o)" "in another unit GCC vectorized it"
}

test_a_pass_under_a_condition_is_overshadowed_too() {
    assert_equal "$(shown -fplugin-arg-paradvise-rules='par-*' <<'END'
void product(int n, double c[restrict n][n], double a[restrict n][n], double beta) {
    if (beta != 1) for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) c[i][j] *= beta;
    if (a) for (int i = 0; i < n; i++) for (int k = 0; k < n; k++) for (int j = 0; j < n; j++) c[i][j] += a[i][k] * a[k][j];
    if (beta < 0) for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) c[i][j] *= 0.5; }
END
    )" "3 par-loop"
}

test_a_pass_beside_a_sort_or_blas_is_overshadowed() {
    local sum='double s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }'
    assert_equal "$(shown -include stdlib.h <<END
void resort(double *), cblas_dgemv(double *, int), dgetrf_(double *), dscal_(double *), derive(double *);
double sorted(double *a, int n) { qsort(a, n, 8, 0); $sum
double multiplied(double *a, int n) { cblas_dgemv(a, n); $sum
double factored(double *a, int n) { dgetrf_(a); $sum
double scaled(double *a, int n) { dscal_(a); $sum
double other(double *a, int n) { derive(a); resort(a); $sum
double image(double *a, int w, int h) { int n = w * h; qsort(a, n, 8, 0); $sum
END
    )" "5 vec-fp-reduction,6 vec-fp-reduction"
}

test_a_bound_is_small_by_what_flows_into_it_and_not_by_its_name() {
    assert_equal "$(shown -fplugin-arg-paradvise-rules='vec-*' <<'END'
struct image { int channels; float *data; }; struct layer { int channels; float *data; };
int has_alpha(struct image *im) { return im->channels == 3 ? 0 : im->channels != 1; }
float total(float *a, int n) { float s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
float pixel(struct image *im) { return total(im->data, im->channels); }
float neuron(struct layer *l) { float s = 1; for (int c = 0; c < l->channels; c++) s += l->data[c]; return s; }
float plain(float *a, int channels) { float s = 2; for (int c = 0; c < channels; c++) s += a[c]; return s; }
END
    )" "5 vec-fp-reduction,6 vec-fp-reduction"
}

test_no_remedy_is_no_news_where_the_author_knows() {
    assert_equal "$(shown -fplugin-arg-paradvise-rules='vec-*' <<'END'
double horner(double *c, double x, int n) { double p = 0; for (int i = 0; i < n; i++) p = p * x + c[i]; return p; }
void columns(double *restrict y, double *v, int *row, int *start, int n) { for (int j = 0; j < n; j++)
    for (int p = start[j]; p < start[j + 1]; p++) y[row[p]] += 2 * v[p]; }
void deposit(double *restrict y, double *v, int *cell, int n) { for (int i = 0; i < n; i++) y[cell[i]] += 2 * v[i]; }
void series(double *a, double x, int n) { double p = 1, q = 0; for (int i = 0; i < n; i++) { a[i] = x * p - q; q = p; p = a[i]; } }
END
    )" "4 vec-indirect"
}

test_a_remedy_that_may_not_pay_is_withheld() {
    assert_equal "$(shown -fplugin-arg-paradvise-rules='vec-*' <<'END'
void pixels(short *p, int n) { for (int i = 0; i < n; i++) if (p[4 * i + 3]) p[4 * i] = p[4 * i] / (p[4 * i + 3] * 0.5f); }
void plane(short *restrict p, short *a, int n) { for (int i = 0; i < n; i++) if (a[i]) p[i] = p[i] / (a[i] * 0.5f); }
END
    )" "2 vec-control-flow"
}
