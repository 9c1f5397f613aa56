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
    counts_hold "$PROBES/counts.cpp" '-O3 -g'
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

# probed FILE OPTION...: the functions that have a probe under those options.
probed() {
    instrument "$1" -O1 "${@:2}"
    measure
    jq -r '[.run.probed_functions[]?.name] | sort | join(" ")' report.json
}

test_patterns_choose_names_and_files() {
    local source=$PROBES/counts.f90
    assert_equal "$(probed "$source" $ARG-inst-include='RE*,counts')" 'counts relax'
    assert_equal "$(probed "$source" $ARG-inst-include-files='probes/*.f90' $ARG-inst-exclude=damp \
        $ARG-inst-exclude=counts)" relax
    assert_equal "$(probed "$source" $ARG-inst-exclude-files=counts.f90)" ''
}

test_build_passes_the_options_on() {
    "$PARADVISE" build --inst-functions --inst-loops -- "$GCC" "$PROBES/selection.c" -o program
    measure
    assert_marks "$PROBES/selection.c"
    "$PARADVISE" build --inst-functions --noinst -- "$GCC" "$PROBES/selection.c" -o program
    assert_silent paradvise_probe nm program
}

test_bad_pragmas_warn_and_never_fail() {
    printf '#pragma %s\n' 'pupc on' 'paradvise sideways' cprof 'pshmem off' 'pshmem off' \
        'cprof off' 'cprof on' >bad.c
    assert_status 0 with_plugin bad.c -c -Wall -Werror -fdiagnostics-plain-output
    assert_equal "$(cut -d: -f2 <<<"$OUTPUT" | sort | xargs)" '1 2 3 4 5'
    assert_has "$OUTPUT" "warning: paradvise: 'pupc on' has no 'off' before it"
    assert_has "$OUTPUT" "'paradvise sideways' is ignored"
    assert_has "$OUTPUT" "'pshmem off' has no 'on' after it"
}

test_regions_and_pauses() {
    instrument "$PROBES/regions.c" -O2 -g -I"$BUILD/include" -Wall -Wextra -Werror -fno-pie -no-pie
    assert_equal "$(./program)" "done"
    measure --trace
    assert_json report.json '.run.regions[0] | .name == "solve" and .count == 3 and .total_s > 0.08'
    assert_json report.json '.run.probed_functions[] | select(.name == "step") | .self_s > 0.08'
    assert_json report.json '[.run.functions[].name] | index("step") and (index("set_up") | not)'
    assert_json report.json 'any(.run.notes[]; contains("1 end of a region"))'
    "$PARADVISE" report --format=perfetto -o trace.json profile
    assert_json trace.json '[.traceEvents[] | select(.name == "solve")] | length == 3'
}

test_regions_in_fortran() {
    "$GFORTRAN" -Wall -Werror -std=f2008 "$BUILD/include/paradvise.f90" "$PROBES/regions.f90" -o program
    assert_equal "$(./program)" "done"
    measure
    assert_json report.json '.run.regions | map([.name, .count]) == [["solve", 4]]'
}

test_short_loops_rank_last() {
    with_plugin "$PROBES/short_loops.c" -O3 -g $ARG-quiet $ARG-inst-loops -lm -o program
    measure
    assert_json report.json '[.findings[] | select(.function == "few")] | length > 0 and
        all(.status == "cold" and .gain == 1) and any(.[].notes[].message; contains("too few"))'
    assert_json report.json '.findings[] | select(.function == "many" and .rule == "vec-math-errno") |
        .status == "confirmed" and .gain > 1.03'
}

test_damaged_tables_are_survived() {
    instrument "$PROBES/selection.c"
    measure
    local table at
    table=$(echo profile/*/*.probes-0.table)
    for at in 1 15 64 65 78 79 200; do
        cp "$table" intact
        printf '\377\377' | dd of="$table" bs=1 seek=$at conv=notrunc status=none
        assert_status 0 "$PARADVISE" report --format=json profile
        mv intact "$table"
    done
}
