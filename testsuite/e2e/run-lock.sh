# shellcheck shell=bash
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

test_a_critical_section_is_charged_to_its_line() {
    needs_two_cpus
    build omp -fopenmp
    record ./omp critical
    assert_json r.json ".findings[0] | .rule == \"run-lock\" and .status == \"measured\" and
        .line == $(line_of omp held) and .gain > 1.3"
    assert_json r.json 'all(.findings[]; .rule != "par-imbalance")'
}

test_a_thread_that_comes_straight_back_to_a_critical_section_waits_for_the_lock() {
    needs_two_cpus
    build omp -fopenmp
    record ./omp turns
    assert_json r.json '[.run.threads[].waits] | (map(.spin) | add) <= (map(.lock) | add) / 10'
}
