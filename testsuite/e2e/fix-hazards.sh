# shellcheck shell=bash
# Programs that a rewrite or a change of layout would break. Each prints the same after its safe
# patches.

# keeps_output FILE FLAGS...: leaves the summary in $OUTPUT.
keeps_output() {
    local file flags compiler
    file=$(basename "$1")
    compiler=$(compiler_for "$file")
    cp "$1" .
    read -ra flags <<<"-O3 -fopenmp -w $(sed -n 's|^// flags: ||p' "$file") ${*:2}"
    "$compiler" "${flags[@]}" "$file" -o before -lm
    assert_status 0 "$PARADVISE" fix --apply --rules='vec-*,share-*' "$file" -- "${flags[@]}"
    assert_has "$OUTPUT" "$file:"
    ! cmp -s "$1" "$file" || return 0
    "$compiler" "${flags[@]}" "$file" -o after -lm
    ./before >before.out
    ./after | diff before.out - || fail "$file ${*:2} changed: $OUTPUT"
}

test_rewrites_keep_the_output() {
    local file
    for file in "$DATA"/fix/hazards/*; do keeps_output "$file"; done
}

test_a_layout_that_shows_is_not_changed() {
    local use
    for use in {1..12}; do
        keeps_output "$DATA/fix/layout.c" -DUSE="$use"
        assert_has "$OUTPUT" "0 patches proved"
    done
    for use in {1..6}; do
        keeps_output "$DATA/fix/layout.cpp" -DUSE="$use"
        assert_has "$OUTPUT" "0 patches proved"
    done
}

test_a_hidden_layout_is_changed() {
    keeps_output "$DATA/fix/layout.c" -DUSE=0
    assert_has "$OUTPUT" "proved: pad the structure"
    keeps_output "$DATA/fix/layout.cpp" -DUSE=0
    assert_has "$OUTPUT" "proved: pad the structure"
    sed '/^#if USE/,/^#endif/d' "$DATA/fix/layout.c" >plain.c
    mkdir work
    cd work || return
    keeps_output ../plain.c
    assert_has "$OUTPUT" "proved: align the structure"
}

test_an_array_is_padded_only_if_it_is_subscripted() {
    keeps_output "$DATA/fix/slots.c" -DUSE=0
    assert_has "$OUTPUT" "proved: give each element"
    keeps_output "$DATA/fix/slots.c" -DUSE=1
    assert_has "$OUTPUT" "0 patches proved"
}

test_a_users_function_is_not_taken_for_the_picker() {
    { echo 'float pick_float(int first, float a, float b) { return first ? b : a; }' &&
        cat "$TOP/testsuite/cases/vec/control_flow_soft_limiter.c"; } >k.c
    assert_status 0 "$PARADVISE" fix --unsafe --rules='vec-*' k.c -- -O3 -march=x86-64-v3
    assert_has "$OUTPUT" "proved: compile the function without trapping math"
    assert_lacks "$OUTPUT" "= pick_float("
}

test_a_file_with_line_directives_gets_no_patch() {
    printf '#line 7\nint a;\n' >k.c
    assert_status 0 "$PARADVISE" fix k.c -- -O3
    assert_has "$OUTPUT" "it has #line directives"
}
