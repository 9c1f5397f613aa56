# shellcheck shell=bash
# shellcheck disable=SC2153 # assert_status sets OUTPUT
# The plugin as a part of a build: its options and comments, and its promise to change nothing.

recurrence() {
    printf 'void %s(float *a, int n)\n{\n    for (int i = 1; i < n; i++) %s\n        a[i] *= a[i - 1];\n}\n' \
        "$1" "${2-}"
}

plain() {
    with_plugin "$1" -O3 -fdiagnostics-plain-output -c -o out.o "${@:2}" 2>&1
}

same_object() {
    "$(compiler_for "$1")" -c -o without.o "$@"
    with_plugin "$@" -fplugin-arg-paradvise-quiet -c -o with.o
    objdump -h with.o | grep -qF .paradvise || fail "no record for $*"
    strip -g -R .paradvise with.o without.o
    cmp with.o without.o || fail "the object changed for $*"
}

test_objects_are_identical() {
    local level file
    for level in -O0 -O2 -O3; do
        for file in vec/vec-call.c vec/vec-dependence.c vec/dependence_containers.cpp \
            vec/dependence_descriptors.f90 share/false_sharing_omp_slots.c share/atomic_sum_in_parallel_do.f90; do
            same_object "$TOP/testsuite/cases/$file" "$level" -g -fopenmp
        done
    done
}

test_werror_passes_and_w_silences() {
    recurrence smooth >x.c
    assert_has "$(plain x.c -Wall -Wextra -Werror)" "x.c:3:5: warning: loop stays scalar"
    [[ -s out.o ]] || fail "no object"
    assert_equal "$(plain x.c -w)" ""
}

test_fortran_findings_take_one_line() {
    cp "$TOP/testsuite/cases/vec/dependence_smoothing_filter.f90" x.f90
    with_plugin x.f90 -O3 -Werror -c 2>log
    grep -qE '^x.f90:9:3: warning: .*\[paradvise:vec-dependence\]$' log || fail "$(cat log)"
    assert_has "$(cat log)" "do i = 2, n"
}

test_ten_findings_by_default() {
    local i output
    for i in $(seq 13); do recurrence "smooth$i"; done >x.c
    output=$(plain x.c)
    assert_equal "$(grep -c warning: <<<"$output")" 10
    assert_has "$output" "3 more findings"
    assert_equal "$(plain x.c -fplugin-arg-paradvise-all | grep -c warning:)" 13
}

test_quiet_rules_and_embed() {
    recurrence smooth >x.c
    assert_equal "$(plain x.c -fplugin-arg-paradvise-quiet)" ""
    assert_has "$("$PARADVISE" report out.o)" vec-dependence
    assert_equal "$(plain x.c '-fplugin-arg-paradvise-rules=vec-*,-vec-dependence')" ""
    assert_has "$(plain x.c -fplugin-arg-paradvise-embed=no)" vec-dependence
    assert_silent .paradvise objdump -h out.o
}

test_bad_options_get_one_message() {
    echo 'int x;' >x.c
    local output
    output=$(plain x.c -Werror -fplugin-arg-paradvise-loud)
    assert_equal "$(wc -l <<<"$output")" 1
    assert_has "$output" "unknown option '-fplugin-arg-paradvise-loud'; the options are"
    assert_has "$(plain x.c -Werror -fplugin-arg-paradvise-rules=vec-dependance)" "no rule matches 'vec-dependance'"
}

test_source_with_errors_gets_only_gccs() {
    { recurrence smooth && echo 'int broken(void) { return missing; }'; } >x.c
    assert_status 1 plain x.c
    assert_lacks "$OUTPUT" paradvise
}

test_comments_silence() {
    {
        recurrence on_the_line '/* paradvise: ignore vec-dependence */'
        recurrence above | sed '3i // paradvise: ignore vec-* because it is short'
        recurrence other_rule '// paradvise: ignore vec-call'
        echo '// paradvise: off'
        recurrence switched_off
        echo '// paradvise: on'
        recurrence switched_on
    } >x.c
    plain x.c -fplugin-arg-paradvise-quiet
    "$PARADVISE" report --all --format=json -o report.json out.o
    assert_json report.json '[.findings[].function] | sort == ["other_rule", "switched_on"]'
    assert_json report.json '.loops | length == 5'
}

test_pragmas_are_valid_anywhere() {
    cat >x.c <<'C'
#ifndef __PARADVISE__
#error the macro is missing
#endif
int table[] = {1,
#pragma paradvise off
    2};
void silent(float *a, int n)
{
    for (int i = 1; i < n; i++)
        a[i] *= a[i - 1];
    if (n)
        a[0] = 1;
#pragma paradvise on
    else
        a[1] = 2;
#pragma omp parallel for
    _Pragma("paradvise off")
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma paradvise on
}
C
    recurrence loud >>x.c
    cp x.c x.cpp
    local file output
    for file in x.c x.cpp; do
        output=$(plain "$file" -Wall -Wunused-macros -Werror -fopenmp)
        assert_equal "$(grep warning: <<<"$output" | cut -d: -f2)" 24
    done
    assert_equal "$(plain x.c -fopenmp -save-temps | grep warning: | cut -d: -f2)" 24
    echo '#pragma someone_elses' >other.c
    assert_has "$(plain other.c -Wall)" "#pragma someone_elses"
}

test_macro_is_defined_in_fortran() {
    printf '#ifndef __PARADVISE__\n#error the macro is missing\n#endif\nend\n' >x.F90
    assert_status 0 plain x.F90
}

test_files_as_users_save_them() {
    mkdir 'my données'
    {
        recurrence smooth | sed 's/\ba\b/durée/g'
        recurrence ignored '/* paradvise: ignore vec-dependence */'
    } | sed 's/    /\t/g; s/$/\r/' >'my données/a & <b>.c'
    local output
    output=$(plain 'my données/a & <b>.c')
    assert_equal "$(grep -c warning: <<<"$output")" 1
    assert_has "$output" "'durée[i - 1]'"
    "$PARADVISE" report --format=json -o report.json out.o
    assert_json report.json '.findings[0] | .file == "my données/a & <b>.c" and .line == 3'
}

test_macros_and_inlined_copies_are_one_loop() {
    cat >x.c <<'C'
#define EACH(i, n) for (int i = 1; i < (n); i++)
static inline void smooth(float *a, int n)
{
    EACH(i, n)
        a[i] *= a[i - 1];
}
void both(float *a, float *b, int n) { smooth(a, n); smooth(b, n); }
C
    assert_equal "$(plain x.c | grep warning: | cut -d: -f2)" 4
    "$PARADVISE" report --format=json -o report.json out.o
    assert_json report.json '.loops | length == 1 and .[0].function == "smooth" and .[0].fate == "scalar"'
}

test_opt_info_is_untouched() {
    local file=$TOP/testsuite/cases/vec/vec-fp-reduction.c
    "$GCC" -O3 -c "$file" -fopt-info-vec-optimized-missed=without
    with_plugin "$file" -O3 -c -w -fopt-info-vec-optimized-missed=with
    [[ -s with ]] || fail "no remarks"
    cmp with without
}

test_lto_gets_verdicts_at_the_link() {
    { recurrence smooth && cat; } >kernels.c <<'C'
float gain(float);
void scale(float *restrict out, const float *restrict in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = gain(in[i]);
}
C
    echo 'float gain(float x) { return 2 * x; }' >gain.c
    local options=(-O3 -flto -fPIC -fno-semantic-interposition -fdiagnostics-plain-output) output
    assert_silent vec- analysed kernels.c gain.c "${options[@]}" -c
    "$PARADVISE" report --format=json -o report.json kernels.o
    assert_json report.json '.loops | length == 2 and all(.vectorized == null and .fate == "pending")'

    output=$("$GCC" -fplugin="$PLUGIN" "${options[@]}" -shared kernels.o gain.o -o library.so 2>&1)
    assert_has "$output" "kernels.c:3:5: warning: loop stays scalar: each iteration needs 'a[i - 1]'"
    assert_lacks "$output" vec-call
    "$PARADVISE" report --all --rules='vec-*' --format=json -o report.json library.so
    assert_json report.json '[.loops[].fate] == ["scalar", "vector"] and [.findings[].rule] == ["vec-dependence"]'
}

copy_of_plugin() {
    mkdir lib
    cp -r "$PLUGIN" "$BUILD/lib/paradvise" lib
    PLUGIN=$PWD/lib/paradvise.so
    recurrence smooth >x.c
}

test_missing_back_end_names_the_cure() {
    copy_of_plugin
    rm lib/paradvise/gcc-*.so
    assert_status 0 plain x.c -Werror
    assert_equal "$(wc -l <<<"$OUTPUT")" 1
    assert_has "$OUTPUT" "no back end for GCC $("$GCC" -dumpfullversion)"
    assert_has "$OUTPUT" "make GCC="
}

test_crash_in_the_analysis_leaves_the_object() {
    copy_of_plugin
    echo 'void paradvise_analyse(void) { __builtin_trap(); }' >crash.c
    "$GCC" -shared -fPIC crash.c -o lib/paradvise/rules.so
    assert_status 0 plain x.c -Werror -fplugin-arg-paradvise-quiet
    assert_equal "$(wc -l <<<"$OUTPUT")" 1
    assert_has "$OUTPUT" "note: paradvise: analysis failed"
    "$GCC" -O3 -c x.c -o without.o
    cmp out.o without.o
}

test_bookkeeping_loops_are_not_shown_by_default() {
    cat >x.c <<'C'
struct text { char *byte; int length; };
void copy(struct text *to, const char *from, int n)
{
    for (int i = 0; i < n; i++)
        to->byte[i] = from[i];
}
void brighten(struct text *image, int n)
{
    for (int i = 0; i < n; i++)
        image->byte[i] += 3;
}
C
    assert_equal "$(plain x.c | grep warning: | cut -d: -f2)" 9
    assert_has "$(plain x.c -fplugin-arg-paradvise-all)" "x.c:4:5: warning: loop stays scalar"
}

test_fix_it_is_shown_and_a_line_is_quoted_once() {
    printf 'float sum(float *a, int n)\n{\n    float s = 0;\n    for (int i = 0; i < n; i++)\n        s += a[i];\n    return s;\n}\n' >x.c
    local output
    output=$(with_plugin x.c -O3 -fopenmp -c -fplugin-arg-paradvise-all '-fplugin-arg-paradvise-rules=par-*' 2>&1)
    assert_has "$output" "|+    #pragma omp parallel for reduction(+:s)"
    assert_equal "$(grep -c '4 |  *for (int i' <<<"$output")" 1
}

test_flat_integer_loops_get_no_team_by_default() {
    cat >x.c <<'C'
#include <string.h>
int known_names(char (*name)[16], int n)
{
    int found = 0;
    for (int i = 0; i < n; i++)
        found += !strcmp(name[i], "text") + !strcmp(name[i], "data") + !strcmp(name[i], "bss") +
                 !strcmp(name[i], "note") + !strcmp(name[i], "debug");
    return found;
}
C
    assert_silent par-reduction plain x.c
    assert_has "$(plain x.c -fplugin-arg-paradvise-all)" par-reduction
}
