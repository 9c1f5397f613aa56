# shellcheck shell=bash
# The remedies of vec-* findings must be whole and must work.

write_dot_product() {
    cat >dot.f90 <<END
real(8) function dot(a, b)
  real(8) a($1), b($1), s
  s = 0
  !\$omp simd reduction(+:s)
  do i = 1, size(a)
    s = s + a(i) * b(i)
  end do
  dot = s
end
END
}

test_a_stride_known_only_at_run_time_needs_one_more_flag() {
    local flag=-fno-version-loops-for-strides
    write_dot_product :
    assert_has "$(advise dot.f90 -fno-openmp)" "compile with -fopenmp-simd $flag"
    assert_silent "$flag" advise dot.f90 -fno-openmp "$flag"
    assert_silent vec-fp-reduction advise dot.f90 "$flag"
    write_dot_product 1000
    assert_has "$(advise dot.f90 -fno-openmp)" "compile with -fopenmp-simd;"
}

test_the_patch_warns_of_a_stride_of_one() {
    cat >x.c <<'END'
double sum(double *a, long n, long stride)
{
    double s = 0;
    for (long i = 0; i < n; i++)
        s += a[i * stride];
    return s;
}
END
    assert_has "$("$PARADVISE" fix --unsafe x.c -- "${CASE_FLAGS[@]}" 2>&1)" \
        -fno-version-loops-for-strides
}

test_a_complex_sum_is_to_be_split() {
    cat >x.f90 <<'END'
complex(8) function total(a, n)
  complex(8) a(n), s
  s = 0
  do i = 1, n
    s = s + a(i) * a(i)
  end do
  total = s
end
END
    assert_has "$(advise x.f90)" "real and imaginary parts in two real variables"
}

test_a_second_obstacle_is_named() {
    cat >x.c <<'END'
#include <math.h>
double sum(double *a, int n) { double s = 0; for (int i = 0; i < n; i++) s += sqrt(a[i]); return s; }
END
    assert_has "$(advise x.c)" "not the only obstacle: see also vec-math-errno"
    assert_silent "only obstacle" advise x.c -fno-math-errno
}

test_a_sum_through_a_function_object_is_an_assumption() {
    cat >x.cpp <<'END'
struct plus { double operator()(double a, double b) const { return a + b; } };
template <class Combine> double fold(const double *a, int n, Combine combine)
{
    double result = 0;
    for (int i = 0; i < n * n; i++) result = combine(result, a[i]);
    return result;
}
double sum(const double *a, int n) { return fold(a, n, plus()); }
double own(const double *a, int n)
{
    auto add = [](double x, double y) { return x + y; };
    double result = 0;
    for (int i = 0; i < n * n; i++) result = add(result, a[i]);
    return result;
}
END
    advise x.cpp >/dev/null
    "$PARADVISE" report --all --format=json -o report.json out.o
    assert_json report.json '[.findings[] | select(.rule | test("reduction")) |
        [.line, .rule, any(.assumes[]; test("function object"))]] | sort ==
        [[5, "par-reduction", true], [5, "vec-fp-reduction", true],
         [13, "par-reduction", false], [13, "vec-fp-reduction", false]]'
}

test_an_extreme_with_its_place_comes_before_a_sum() {
    cat >x.c <<'END'
double stats(double *a, int n, int *where) { double s = 0, least = a[0]; int at = 0;
    for (int i = 0; i < n; i++) { s += a[i]; if (a[i] < least) { least = a[i]; at = i; } }
    *where = at; return s + least; }
END
    assert_has "$(advise x.c)" "'at' follows it"
}

test_a_long_fortran_directive_is_continued() {
    cat >x.f <<'END'
      real function both(a, n)
      real a(n), first_of_the_two_sums, second_of_the_two_sums
      first_of_the_two_sums = 0
      second_of_the_two_sums = 0
      do i = 1, n
        first_of_the_two_sums = first_of_the_two_sums + a(i)
        second_of_the_two_sums = second_of_the_two_sums + a(i) * a(i)
      end do
      both = first_of_the_two_sums / second_of_the_two_sums
      end
END
    "$PARADVISE" fix --apply --unsafe --rules=vec-fp-reduction x.f -- "${CASE_FLAGS[@]}"
    assert_has "$(<x.f)" $'\n!$omp& '
    assert_silent vec-fp-reduction advise x.f
}

test_a_link_of_a_recurrence_is_not_independent() {
    cat >x.c <<'END'
void factor(double *restrict pivot, double *restrict kept, double *restrict e, int n) {
    for (int i = 0; i < n; i++) { double q = e[i] / pivot[i]; kept[i] = KEPT; pivot[i + 1] = 2 - q * e[i]; } }
END
    assert_silent "this statement is independent" advise x.c -DKEPT=q
    assert_has "$(advise x.c '-DKEPT=3 * e[i]')" "this statement is independent"
}

test_a_sum_of_gathers_needs_a_wider_index() {
    cat >x.c <<'END'
double column(double *a, INDEX width, int n) { double s = 0;
    for (int i = 0; i < n; i++) s += a[i * width + 1] * a[i * width]; return s; }
END
    assert_has "$(advise x.c -DINDEX=unsigned)" "may wrap round"
    assert_silent "may wrap round" advise x.c -DINDEX=long
}

test_the_cheapest_cost_model_is_named() {
    cat >x.c <<'END'
#include <math.h>
void roots(double *a, int n) { for (int i = 0; i < n; i++) a[i] = sqrt(a[i]); }
END
    assert_has "$(advise x.c -O2 -ftree-vectorize -fvect-cost-model=very-cheap)" "cost model of -O2"
    assert_silent "cost model" advise x.c
}

test_a_loop_that_gcc_thinks_rare_is_to_be_moved() {
    cat >x.c <<'END'
#include <math.h>
int ask(int);
float a[4096], b[4096];
MARK static void roots(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = sqrtf(b[i]);
}
int main(int n, char **words)
{
    if (ask(1) == 3 && ask(2) == 3 && ask(3) == 3 && ask(4) == 3)
        roots(n);
}
END
    local mark='-DMARK=__attribute__((hot, noinline))'
    assert_has "$(advise x.c -DMARK=)" "seldom runs"
    assert_has "$(advise x.c -DMARK= -fno-math-errno)" "__attribute__((hot, noinline))"
    assert_has "$(advise x.c "$mark")" vec-math-errno
    assert_silent "seldom runs" advise x.c "$mark"
    assert_silent "stays scalar" advise x.c "$mark" -fno-math-errno
}

test_a_fortran_loop_that_gcc_thinks_rare_is_to_be_moved() {
    cat >x.f90 <<'END'
program rare
  integer, external :: ask
  common a(4096), b(4096), n
  if (ask(1) /= 3) stop
  if (ask(2) == 3) then
    if (ask(3) == 3) then
      do i = 1, n
        a(i) = a(i) + b(i)
      end do
    end if
  end if
end
END
    assert_has "$(advise x.f90)" "move it into a procedure in another file"
}

test_a_rare_loop_is_not_blamed_for_what_gcc_did_not_simplify() {
    cat >x.c <<'END'
#include <math.h>
int ask(int);
float a[4096], b[4096];
int main(int n, char **words)
{
    if (ask(1) == 3 && ask(2) == 3 && ask(3) == 3 && ask(4) == 3)
        for (int i = 0; i < n; i++)
            a[i] = VALUE;
}
END
    local value advice
    for value in 'sqrtf(b[i])' 'floorf(b[i])' 'b[i] > 0 ? b[i] : a[i]'; do
        advice=$(advise x.c -ffast-math "-DVALUE=$value")
        assert_has "$advice" "seldom runs"
        assert_lacks "$advice" vec-call
        assert_lacks "$advice" vec-control-flow
    done
}

test_a_loop_that_is_also_inlined_where_it_runs_often_is_not_rare() {
    cat >x.c <<'END'
#include <math.h>
int ask(int);
float a[4096], b[4096];
static inline __attribute__((always_inline)) void roots(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = sqrtf(b[i]);
}
#define RARE if (ask(1) == 3 && ask(2) == 3 && ask(3) == 3 && ask(4) == 3) roots(n);
#define OFTEN for (int step = 0; step < 1000; step++) { ask(step); roots(n); }
int main(int n, char **words)
{
    CALLS
}
END
    local calls advice
    for calls in 'RARE OFTEN' 'OFTEN RARE'; do
        advice=$(advise x.c "-DCALLS=$calls")
        assert_has "$advice" vec-math-errno
        assert_lacks "$advice" "seldom runs"
    done
}
