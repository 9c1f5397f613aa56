# shellcheck shell=bash
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

# The threads must really run at the same time.
test_alone_freeing_what_another_thread_allocated() {
    needs_two_cpus
    build losses -fopenmp
    OMP_PROC_BIND=true record ./losses handed
    assert_json r.json "any(.findings[]; .rule == \"share-allocator\" and .line == $(line_of losses frees))"
}

test_threads_that_keep_their_blocks_do_not_queue() {
    build losses -fopenmp
    record ./losses kept
    assert_json r.json '.run.complete and all(.findings[]; .rule != "share-allocator")'
}
