# shellcheck shell=bash
# paradvise report --baseline

VECTOR='for (int i = 1; i < n; i++) a[i] = 2 * b[i];'
OTHER_VECTOR='for (int i = 1; i < n; i++) b[i] += a[i];'
SCALAR='for (int i = 1; i < n; i++) a[i] = 2 * a[i - 1] + b[i];'
CALLING='for (int i = 1; i < n; i++) b[i] = lookup(i);'

# function_with NAME LOOP...
function_with() {
    echo "void $1(float *restrict a, float *restrict b, int n) {"
    printf '%s\n' "${@:2}" '}'
}

compile() {
    { echo 'float lookup(int);' && cat; } >k.c
    advise k.c >/dev/null
}

# Both compile standard input. compare takes the status that it expects, and options.
remember() {
    compile
    "$PARADVISE" report --format=json -o old.json "$@" out.o
}
compare() {
    compile
    assert_status "$1" "$PARADVISE" report --baseline=old.json -o /dev/null "${@:2}" out.o
}

test_moving_code_is_no_change() {
    remember --all < <(function_with f "$VECTOR" "$SCALAR" && function_with g "$CALLING")
    compare 0 --all < <(printf '\n\n' && function_with g '' "  $CALLING" &&
        function_with f "$SCALAR" "$VECTOR")
    compare 0 --all < <(function_with renamed "$VECTOR" "$SCALAR" && function_with g "$CALLING")
}

test_a_loop_that_stops_vectorizing_is_a_regression() {
    remember < <(function_with f "$VECTOR")
    compare 1 --rules='thread-*' < <(function_with f '' "$SCALAR")
    assert_has "$OUTPUT" "k.c:4:1: regression: this loop was vectorized, and no longer is"
}

test_one_gain_does_not_hide_one_loss() {
    remember < <(function_with f "$VECTOR" && function_with g "$SCALAR")
    compare 1 --rules='thread-*' < <(function_with f "$SCALAR" && function_with g "$VECTOR")
    assert_has "$OUTPUT" "k.c:3:1: regression"
    assert_has "$OUTPUT" "1 regression from"
}

test_memset_and_removal_are_no_regression() {
    remember < <(function_with f "$VECTOR" "$OTHER_VECTOR" && function_with g "$SCALAR")
    compare 0 --rules='vec-*' < <(function_with f 'for (int i = 0; i < n; i++) a[i] = 0;')
}

test_a_new_finding_is_a_regression() {
    remember --all < <(function_with f "$SCALAR")
    compare 1 --all < <(function_with f "$CALLING" "$SCALAR")
    assert_has "$OUTPUT" "k.c:3:1: regression: new finding"
    assert_has "$OUTPUT" "[paradvise:vec-call]"
    assert_lacks "$OUTPUT" "vec-dependence"
}

test_what_the_baseline_left_out_is_not_new() {
    remember --rules=vec-call < <(function_with f "$SCALAR" "$CALLING")
    compare 0 --all < <(function_with f "$SCALAR" "$CALLING")
}

test_baseline_of_format_1_opens() {
    cp "$DATA/baseline-format-1.json" old.json
    compare 0 --rules=vec-dependence < <(function_with f "$VECTOR" "$SCALAR")
    compare 1 --rules=vec-dependence < <(function_with f "$CALLING" "$SCALAR")
}

test_bad_baseline_is_named() {
    compare 2 </dev/null
    assert_has "$OUTPUT" "No such file"
    head -c 100 "$DATA/baseline-format-1.json" >old.json
    compare 2 </dev/null
    assert_has "$OUTPUT" "not a JSON report"
    echo '{"format": 1}' >old.json
    compare 2 </dev/null
    assert_has "$OUTPUT" "not a report from"
    echo '{"format": 2}' >old.json
    compare 2 </dev/null
    assert_has "$OUTPUT" "newer format 2"
}
