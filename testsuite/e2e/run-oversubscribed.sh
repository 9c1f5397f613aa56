# shellcheck shell=bash
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

test_many_more_threads_than_cpus_are_found() {
    (($(nproc) <= 32)) || skip "it would need more threads than have lanes of their own"
    build omp -fopenmp
    OMP_NUM_THREADS=$((4 * $(nproc))) record ./omp even
    assert_json r.json 'any(.findings[]; .rule == "run-oversubscribed" and
        any(.notes[]; .message | contains("OMP_NUM_THREADS=")))'
    assert_json r.json '[.run.threads[].queued_s] | add > 0.5'
    record ./omp even
    assert_json r.json 'all(.findings[]; .rule != "run-oversubscribed" and .gain <= 1.1)'
}
