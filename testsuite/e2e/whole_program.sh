# shellcheck shell=bash
# What the records of several units prove together, and what stops them.

# A loop that needs both a callee and a caller from other files.
write_program() {
    cat >kernel.c <<'END'
double ease(double t);
void soften(double *out, const double *in, int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 1000; j++)
            out[i] += ease(in[i + 1] + j);
}
END
    echo 'double ease(double t) { return t * t * (3 - 2 * t); }' >ease.c
    cat >main.c <<'END'
void soften(double *, const double *, int);
static double a[1001], b[1001];
int main(void) { soften(a, b, 1000); return a[7] < 0; }
END
    compile kernel.c ease.c main.c
}

compile() {
    local file
    for file in "$@"; do with_plugin "$file" -O2 -fplugin-arg-paradvise-quiet -c; done
}

# verdict FILE...: of that loop. The report is left in r.json.
verdict() {
    "$PARADVISE" report --all --format=json -o r.json "$@"
    jq -r '.loops[] | select(.file == "kernel.c" and .line == 4) | .parallel' r.json
}

test_a_loop_that_waited_gets_its_advice() {
    write_program
    "$GCC" kernel.o ease.o main.o -o app
    assert_equal "$(verdict app)" yes
    assert_json r.json '[.findings[] | select(.rule == "par-loop") | [.line, .assumes, .message]] ==
        [[4, [], "loop runs on one core, but its iterations are independent"]]'
    assert_has "$("$PARADVISE" report app)" "put '#pragma omp parallel for' above this loop"
    assert_equal "$(verdict kernel.o ease.o)" assuming
    assert_equal "$(verdict kernel.o main.o)" unknown
    assert_json r.json '[.findings[] | select(.rule == "par-loop")] == []'
}

test_fix_sees_the_callees_in_its_other_files() {
    write_program
    sed -i 's/double \*out/double *restrict out/' kernel.c
    assert_status 0 "$PARADVISE" fix --rules=par-loop kernel.c -- -O2 -fopenmp
    assert_lacks "$OUTPUT" "+    #pragma"
    assert_status 0 "$PARADVISE" fix --rules=par-loop kernel.c ease.c -- -O2 -fopenmp
    assert_has "$OUTPUT" "+    #pragma omp parallel for"
}

test_a_shared_library_takes_part() {
    write_program
    with_plugin ease.c -fPIC -shared -o libease.so
    "$GCC" kernel.o main.o -L. -lease -Wl,-rpath,"$PWD" -o app
    assert_equal "$(verdict app)" yes
}

test_a_unit_without_a_record_is_named() {
    write_program
    cat >early.c <<'END'
void soften(double *, const double *, int);
static double c[100];
__attribute__((constructor)) static void early(void) { soften(c, c, 50); }
END
    "$GCC" kernel.o ease.o main.o early.c -o app
    assert_equal "$(verdict app)" assuming
    assert_has "$("$PARADVISE" report app)" "early.c has no record"
    assert_json r.json '.gaps | length == 1 and (.[0] | contains("early.c"))'
    "$GCC" kernel.o main.o ease.c -o app
    assert_equal "$(verdict app)" unknown
    assert_has "$("$PARADVISE" report app)" "ease.c has no record"
}

test_a_stale_record_proves_nothing() {
    write_program
    echo 'int calls; double ease(double t) { return calls++; }' >ease.c
    assert_equal "$(verdict kernel.o ease.o main.o)" unknown
    assert_has "$("$PARADVISE" report kernel.o ease.o main.o)" "the record of ease.c is stale"
    compile ease.c
    assert_equal "$(verdict kernel.o ease.o main.o)" no
}

test_two_definitions_prove_nothing() {
    write_program
    cp ease.c other.c
    compile other.c
    assert_equal "$(verdict ./*.o)" unknown
    assert_has "$("$PARADVISE" report ./*.o)" "'ease' is defined in both ease.c and other.c"
    echo '__attribute__((weak)) double ease(double t) { return t; }' >ease.c
    compile ease.c
    assert_equal "$(verdict kernel.o ease.o main.o)" unknown
}

test_an_obligation_keeps_its_id_when_names_and_lines_change() {
    ids() {
        compile "$1"
        objcopy --dump-section .paradvise=record "${1%.c}.o"
        grep -ao '<obligation kind="apart" id="[0-9a-f]*"' record | sort -u
    }
    echo 'void f(float *a, float *b, int n) { for (int i = 0; i < n; i++) a[i] = b[i + 1]; }' >one.c
    printf '\n\nvoid f(float *to, float *from, int m) {\nfor (int k = 0; k < m; k++)\nto[k] = from[k + 1]; }\n' >two.c
    assert_has "$(ids one.c)" 'id="'
    assert_equal "$(ids two.c)" "$(ids one.c)"
}

test_record_of_format_2_opens() {
    xmllint --noout --schema "$BUILD/share/paradvise/record.xsd" "$DATA"/record-format-2-*.xml
    local sample
    for sample in "$DATA"/record-format-2-*.xml; do
        cat "$sample"
        printf '\0'
    done >records
    "$GCC" -c -xc /dev/null -o empty.o
    strip empty.o
    objcopy --add-section .paradvise=records empty.o
    assert_equal "$(verdict empty.o)" yes
}

test_a_guard_makes_a_patch_safe_for_any_caller() {
    cat >shift.c <<'END'
#include <math.h>
void shift(double *out, const double *in, int n, int m, int stride)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            out[i * stride + j] = sin(in[i * m + j]) + 1;
}
END
    cat >main.c <<'END'
#include <stdio.h>
void shift(double *, const double *, int, int, int);
static double a[400000], b[400000];
int main(void)
{
    double sum = 0;
    shift(a, b, 300, 500, 500);
    shift(a + 500, a, 300, 500, 500);
    shift(b, a, 300, 500, 7);
    for (int i = 0; i < 400000; i++)
        sum += (a[i] + b[i]) * (i % 13);
    printf("%a\n", sum);
}
END
    "$GCC" -O2 -fopenmp shift.c main.c -lm -o before
    "$PARADVISE" fix --apply --rules=par-loop shift.c -- -O2 -fopenmp
    assert_has "$(<shift.c)" "parallel for if("
    "$GCC" -O2 -fopenmp shift.c main.c -lm -o after
    assert_equal "$(OMP_NUM_THREADS=3 ./after)" "$(./before)"
}

test_an_upward_include_fails_the_lint() {
    cp -r "$TOP"/{base,runtime,model,analysis,rules,plugin,tool} .
    "$TOP/scripts/layers" .
    echo '#include "rules/check.h"' >>model/record.h
    echo '#include "rules/vec/scalar_loop.h"' >>rules/par/par-loop.c
    echo '#include "rules/driver/registry.h"' >>rules/par/par-loop.c
    assert_status 1 "$TOP/scripts/layers" .
    assert_equal "$(wc -l <<<"$OUTPUT")" 3
}
