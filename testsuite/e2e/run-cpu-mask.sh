# shellcheck shell=bash
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

test_the_launcher_or_variable_that_narrowed_the_mask_is_named() {
    needs_two_cpus
    build omp -fopenmp
    record taskset -c "$(first_cpus 1)" ./omp even
    assert_json r.json '.run.cpus == 1 and (.findings[0] | .rule == "run-cpu-mask" and .gain > 1.5
        and any(.notes[]; .message | contains("taskset")))'
    OMP_NUM_THREADS=2 GOMP_CPU_AFFINITY=$(first_cpus 1) record ./omp even
    assert_json r.json '.findings[0] | .rule == "run-cpu-mask" and .gain > 1.5 and
        any(.notes[]; .message | contains("GOMP_CPU_AFFINITY="))'
}
