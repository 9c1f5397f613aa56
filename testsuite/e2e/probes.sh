# shellcheck shell=bash
# Instrumented programs, run under the real runtime.

PROBES=$DATA/probes
ARG=-fplugin-arg-paradvise

# instrument FILE ARG...: builds ./program with both kinds of probe.
instrument() {
    with_plugin "$1" -pthread $ARG-quiet $ARG-inst-functions $ARG-inst-loops -o program "${@:2}"
}

# measure [ARG...]: runs ./program, and leaves its output in run.out and the report in report.json.
measure() {
    "$PARADVISE" run --quiet -o profile "$@" -- ./program >run.out
    "$PARADVISE" report --all --format=json -o report.json profile
}

# assert_marks FILE: the probes that counted are exactly those of the file's marks.
assert_marks() {
    local counted marked
    counted=$(jq -r '.run | (.probed_functions[] | "\(.line):calls: \(.calls)"),
        (.trip_counts[] | "\(.line):trips: \(.entries) \(.least) \(.mean * 100 | round / 100) \(.greatest)")' \
        report.json | sort -n)
    marked=$(grep -noE '(calls|trips):( [0-9.]+)+' "$1" | sort -n)
    diff <(echo "$marked") <(echo "$counted") || fail "the counts differ from the marks of $1"
}

# counts_hold FILE FLAGS...: for each set of flags the counts are exact, and the program prints the
# same with the runtime, without it, and without probes.
counts_hold() {
    local flags
    "$(compiler_for "$1")" "$1" -pthread -o plain
    for flags in "${@:2}"; do
        echo "with $flags"
        # shellcheck disable=SC2086 # several flags in one word
        instrument "$1" $flags -fopenmp -fchecking
        measure
        assert_marks "$1"
        assert_equal "$(./program)" "$(./plain)"
        assert_equal "$(cat run.out)" "$(./plain)"
    done
}

test_counts_in_c() {
    counts_hold "$PROBES/counts.c" -O0 '-O2 -g -fno-pie -no-pie -Wall -Werror' '-O3 -march=x86-64-v3' -Os
    assert_json report.json '.run.functions[] | select(.name == "tick") | .calls == 600007'
}

test_counts_in_cxx() {
    counts_hold "$PROBES/counts.cpp" -O0 '-O3 -g'
}

test_counts_in_fortran() {
    counts_hold "$PROBES/counts.f90" -O0 '-O3 -g'
}

test_lto_links_without_the_plugin() {
    instrument "$PROBES/counts.c" -O2 -fopenmp -flto -c
    "$GCC" -O2 -fopenmp -flto -x none program -o linked
    mv linked program
    measure
    assert_marks "$PROBES/counts.c"
}

test_no_probe_where_switched_off() {
    instrument "$PROBES/selection.c" -O1 -Wall -Werror
    measure
    assert_marks "$PROBES/selection.c"
}

test_noinst_leaves_the_object_alone() {
    instrument "$PROBES/counts.c" -O2 -c $ARG-noinst $ARG-embed=no
    "$GCC" "$PROBES/counts.c" -O2 -pthread -c -o plain.o
    cmp program plain.o
}

# vectorized FLAG...: what GCC says it did to the nests.
vectorized() {
    with_plugin "$PROBES/nests.c" -c -march=x86-64-v3 -fopt-info-loop-optimized $ARG-quiet "$@" 2>&1 |
        grep -E 'vectorized|interchanged|jam' | sort -u
}

test_probes_leave_the_vectorizer_alone() {
    local level plain
    for level in '-O2 -ftree-vectorize' -O3 -Ofast; do
        # shellcheck disable=SC2086 # several flags in one word
        set -- $level
        plain=$(vectorized "$@")
        assert_has "$plain" 'loop vectorized'
        assert_equal "$(vectorized "$@" $ARG-inst-loops)" "$plain"
        assert_equal "$(vectorized "$@" $ARG-inst-loops $ARG-inst-functions)" "$plain"
    done
}
