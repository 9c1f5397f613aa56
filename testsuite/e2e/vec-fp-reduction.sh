# shellcheck shell=bash
# The remedy, once followed, must leave no copy of the loop scalar.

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
    assert_lacks "$(advise dot.f90 -fno-openmp "$flag")" "$flag"
    assert_lacks "$(advise dot.f90 "$flag")" vec-fp-reduction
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
    assert_lacks "$(advise x.c -fno-math-errno)" "only obstacle"
}
