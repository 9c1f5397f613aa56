# shellcheck shell=bash
# The patches for memory and slow operations: each is made, is graded rightly, and keeps the results.

RULES=--rules=mem-order,mem-tile,mem-alloc,op-invariant,op-power,op-divide

# marked KIND FILE: the titles in its comments "KIND: TITLE".
marked() { sed -n "s/.* $1: \([^*]*[^* ]\).*/\1/p" "$DATA/fix/$2"; }

# check_patches FILE: the safe ones change no bit, and the others only the last digits.
check_patches() {
    local compiler title
    compiler=$(compiler_for "$1")
    cp "$DATA/fix/$1" .
    "$compiler" -O2 "$1" -o before -lm
    assert_status 0 "$PARADVISE" fix --apply "$RULES" "$1" -- -O3
    while read -r title; do
        (($(grep -cF "proved: $title" <<<"$OUTPUT") >= $(marked patch "$1" | grep -cF "$title"))) ||
            fail "too few of '$title' in: $OUTPUT"
    done < <(marked patch "$1")
    "$compiler" -O3 "$1" -o after -lm
    cmp <(./before) <(./after)

    assert_status 0 "$PARADVISE" fix --apply --unsafe "$RULES" "$1" -- -O3
    while read -r title; do
        assert_has "$OUTPUT" "proved: $title (unsafe: Uses another formula"
    done < <(marked unsafe "$1")
    "$compiler" -O3 "$1" -o after -lm
    paste <(./before | tail -n 1) <(./after | tail -n 1) |
        awk '{ exit !($1 != 0 && ($1 - $2) / $1 < 1e-12 && ($2 - $1) / $1 < 1e-12) }'
}

test_nests_and_operations_in_c() { check_patches nests.c; }

test_nests_and_operations_in_fortran() { check_patches nests.f90; }

test_a_missing_instruction_gets_its_flag() {
    cp "$DATA/costs/popcount_without_march.c" k.c
    assert_status 0 "$PARADVISE" fix --rules=build-target k.c -- -O2
    assert_has "$OUTPUT" "the flag -mpopcnt makes it one instruction"
}

test_an_allocation_stays_where_errno_is_read() {
    cp "$DATA/fix/allocation_that_never_ran.c" k.c
    assert_status 0 "$PARADVISE" fix --rules=mem-alloc k.c -- -O2
    assert_has "$OUTPUT" "left alone: the file reads errno"
    assert_has "$OUTPUT" "0 patches proved"
}
