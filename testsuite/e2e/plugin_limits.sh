# shellcheck shell=bash
# Input at and past the plugin's limits, under a cap on memory and CPU time.
# shellcheck source=testsuite/shapes.sh
. "$TOP/testsuite/shapes.sh"

# capped FILE: compiles at -O0, so that GCC's own cost stays small, and leaves report.json.
capped() {
    ulimit -v 2000000 -t 60
    assert_status 0 with_plugin "$1" -O0 -c -o out.o
    assert_lacks "$OUTPUT" "analysis failed"
    "$PARADVISE" report --all --format=json -o report.json out.o
}

test_function_past_the_limit_is_not_analysed() {
    {
        echo 'void huge(volatile int *p, int n) { for (int i = 0; i < n; i++) { return;'
        printf '*p = *p + *p + *p + *p + *p + *p + *p + *p + *p + *p + %d;\n' $(seq 11000)
        echo '} }'
    } >x.c
    capped x.c
    assert_has "$OUTPUT" "paradvise: not analysed: function 'huge' is too large"
    assert_json report.json '.loops[0].parallel == "unknown"'
}

# nest DEPTH: every iteration of every loop writes the same few elements.
nest() {
    local level
    echo 'void deep(double *a, int n) {'
    for level in $(seq "$1"); do echo "for (int i$level = 0; i$level < n; i$level++)"; done
    echo "a[$(seq -f 'i%g' -s + "$1")] = a[i1 + 1] * i$1; }"
}

test_deep_nests_are_never_called_parallel() {
    nest 80 >x.c
    capped x.c
    assert_json report.json '.loops | length == 80 and all(.parallel == "no" or .parallel == "unknown")'
}

# wide_loop COUNT: a loop with two accesses to each of so many neighbouring elements.
wide_loop() {
    echo 'void wide(double *a, int n) { for (int i = 0; i < n; i++) {'
    printf 'a[20000L * i + %d] *= 2;\n' $(seq "$1")
    echo '} }'
}

test_loop_with_too_many_accesses_is_unknown() {
    wide_loop 1000 >x.c
    capped x.c
    assert_json report.json '.loops[0].parallel == "yes"'
    wide_loop 10001 >x.c
    capped x.c
    assert_json report.json '.loops[0] | .parallel == "unknown" and (.reason | test("too many"))'
}

test_long_function_is_analysed_whole() {
    {
        echo 'void many(double *a, int n) { double sum = 0;'
        printf 'for (int i = 0; i < n; i++) a[i] *= %d;\n' $(seq 2 2001)
        echo '}'
    } >x.c
    capped x.c
    assert_lacks "$OUTPUT" "not analysed"
    assert_json report.json '.loops | length == 2000 and all(.parallel == "yes")'
}

test_long_chains_of_values_and_calls() {
    local link
    {
        echo 'static int f0(int x) { return x + 1; }'
        for link in $(seq 1500); do echo "static int f$link(int x) { return f$((link - 1))(x) ^ $link; }"; done
        echo 'void chain(int *a, int n) { for (int i = 0; i < n; i++) { int k = f1500(i);'
        printf 'k = k * 3 / 2 + %d;\n' $(seq 5000)
        echo 'a[k] = i; } }'
    } >x.c
    capped x.c
    assert_json report.json '.loops[0].parallel == "unknown"'
}

# A function that needs both a look into a callee and an exact test to be found parallel.
ordinary() {
    cat <<'C'
static void blend(double *to, double x) { *to = (*to * x + 1) * (x - 2) / (x * x + 3) - (x + 4) * (x + 5) * *to; }
void ordinary(double (*a)[100], int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 100; j++)
            blend(&a[2 * i][j], a[2 * i + 1][99 - j]);
}
C
}

assert_ordinary_is_analysed() {
    assert_json report.json '[.loops[] | select(.function == "ordinary") | .parallel] == ["yes", "yes"]'
}

test_chain_of_loops_is_followed_eight_levels_deep() {
    { chain_of_calls 50 && ordinary; } >x.c
    capped x.c
    assert_lacks "$OUTPUT" "not analysed"
    assert_json report.json '[.loops[] | select(.parallel == "unknown")] | length < 10'
    assert_json report.json '[.loops[] | select(.function | test("^f[1-9]")) | .parallel] | every(. != "yes")'
    assert_ordinary_is_analysed
}

test_calls_past_the_budget_stay_calls() {
    { callers_of_a_helper 20 && ordinary; } >x.c
    capped x.c
    assert_lacks "$OUTPUT" "not analysed"

    { callers_of_a_helper 200 && ordinary; } >x.c
    capped x.c
    [[ $OUTPUT =~ "not analysed: some calls in function 'f"([0-9]+)"' and "([0-9]+)" more" ]] || fail "$OUTPUT"
    ((BASH_REMATCH[1] > 20 && BASH_REMATCH[1] + BASH_REMATCH[2] == 200)) || fail "$OUTPUT"
    assert_ordinary_is_analysed
}

test_subscripts_past_the_budget_are_unknown() {
    { deep_nests 3 20 && ordinary; } >x.c
    capped x.c
    assert_has "$OUTPUT" "not analysed: some subscripts in function 'f1' and 2 more"
    assert_json report.json '[.loops[] | select(.function != "ordinary" and .depth < 20)] | all(.parallel != "yes")'
    assert_ordinary_is_analysed
}
