# shellcheck shell=bash
# Files as users save them: the plugin, the report and fix must count the same lines.

test_a_doubled_carriage_return_is_two_lines_in_c() {
    local ending
    for ending in '\r\n' '\r\r\n' '\r'; do
        printf '%b' "float x[9999];$ending" 'float sum(int n)\n{\n    float s = 0;\n' \
            '    for (int i = 0; i < n; i++)\n        s += x[i];\n    return s;\n}\n' >sum.c
        "$PARADVISE" fix --unsafe --apply sum.c -- -O3 -fopenmp-simd
        assert_has "$(grep -A1 'omp simd' sum.c)" "for (int i"
    done
}

test_a_doubled_carriage_return_is_one_line_in_fortran() {
    printf '%s\r\r\n' 'subroutine s(x, n)' '  real x(n)' '  do i = 1, n' '    x(i) = exp(x(i))' \
        '  end do' 'end' >twice.f90
    assert_has "$(advise twice.f90)" "twice.f90:3:3: note: put '!\$omp parallel do'"
}

test_only_a_comment_silences_a_rule() {
    cat >quiet.cpp <<'END'
void a(float *x, int n) {
    const char *text = R"(
    // paradvise: off
    )"; char quote = '"'; // paradvise: ignore par-loop
    for (int i = 0; i < n; i++) x[i] = __builtin_expf(x[i]);
}
void b(float *x, int n) {
    /* The loop is short,
       so paradvise: ignore par-loop */
    for (int i = 0; i < n; i++) x[i] = __builtin_expf(x[i]);
}
END
    assert_equal "$(advise quiet.cpp | awk -F: '/paradvise:par-loop/ { print $2 }')" 5
}
