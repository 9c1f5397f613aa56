# shellcheck shell=bash
# The verdicts on parallel loops, held against what programs really do.
# shellcheck source=testsuite/parallel.sh
. "$TOP/testsuite/parallel.sh"

test_random_nests_never_race() {
    local counts wrong independent found
    counts=$(judge_nests 1 300 -O0)
    read -r _ _ wrong independent found <<<"$counts"
    ((wrong == 0)) || fail "$(cat verdicts.txt)"
    ((independent > 100 && found * 100 >= independent * 95)) ||
        fail "found $found of $independent: $(cat verdicts.txt)"
    run_pasted_nests
}

test_random_programs_of_several_files_never_race() {
    local counts dependent wrong independent found
    counts=$(judge_split_nests 1 150)
    read -r _ dependent wrong independent found <<<"$counts"
    ((wrong == 0)) || fail "$(cat verdicts.txt)"
    ((dependent > 30 && found * 2 > independent)) || fail "proved $found of $independent"
}

test_kernels_get_advice_on_their_outermost_loops() {
    local source level
    for source in "${KERNELS[@]}"; do
        for level in -O0 -O2; do
            assert_equal "$source $(advised_lines "$source" "$level" | xargs)" \
                "$source $(outermost_lines "$source" | xargs)"
        done
    done
}

test_kernels_keep_their_results_on_threads() {
    local source threads
    for source in "${KERNELS[@]}"; do
        paste_advice "$source" -O0 >"${source##*/}"
        assert_equal "$source $(grep -c 'omp parallel' "${source##*/}")" \
            "$source $(outermost_lines "$source" | wc -l)"
    done
    "$GFORTRAN" "${KERNELS[@]}" "$DATA/kernels/main.c" -lstdc++ -o serial
    "$GFORTRAN" -O1 -fopenmp -I"$DATA/kernels" "${KERNELS[@]##*/}" "$DATA/kernels/main.c" \
        -lstdc++ -o threaded
    ./serial >serial.txt
    for threads in 1 2 4; do
        OMP_NUM_THREADS=$threads ./threaded >threaded.txt
        same_results serial.txt threaded.txt || fail "on $threads threads"
    done
}

# The cases hold every kind of clause, and every form of loop that a directive cannot precede.
test_every_pasted_directive_compiles() {
    local source
    for source in "$TOP"/testsuite/cases/par/{forms,clauses}_*; do
        paste_advice "$source" -O0 >"${source##*/}"
        grep -q 'omp parallel' "${source##*/}" || fail "no directive in $source"
        "$(compiler_for "$source")" -fopenmp -c "${source##*/}"
    done
}
