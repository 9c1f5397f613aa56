# shellcheck shell=bash
# Waits outside pthreads and libgomp's barriers are seen for what they are.
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

test_c11_threads_locks_conditions_and_joins() {
    build waits -fopenmp
    assert_equal "$(record --sampler=timer ./waits c11)" "1 -7"
    assert_json r.json '.run.threads[0].waits | .lock > 0.03 and .condition > 0.03 and .join > 0.03'
    assert_json r.json '.run.functions[0] | .name == "c11_worker" and .run_s > 0.2'
    assert_json r.json ".run.locks[0].line == $(line_of waits holds) and
        any(.run.waits[]; .line == $(line_of waits signals))"
}

test_a_library_with_its_own_c11_functions_keeps_them() {
    echo 'int mtx_lock(char *m) { return 41 + ++*m; } int mtx_trylock(char *m) { return 0; }' |
        "$GCC" -xc - -shared -fPIC -o libown.so
    echo 'int mtx_lock(char *); int main(void) { return mtx_lock(&(char){0}); }' |
        "$GCC" -xc - -L. -lown -Wl,-rpath,"$PWD" -o own
    assert_status 42 record ./own
}

test_a_lock_that_was_tested_is_waited_for() {
    build waits -fopenmp
    record ./waits tested
    assert_json r.json ".run.locks[0] | .line == $(line_of waits tests) and .wait_s > 0.05"
}

test_passing_an_ordered_part_by_is_a_wait() {
    build waits -fopenmp
    record ./waits skipped
    assert_json r.json '.run.threads[1].waits | .condition > 0.08 and .sleep < 0.02'
}

test_a_task_that_runs_at_once_waits_for_those_before_it() {
    build waits -fopenmp
    assert_equal "$(record ./waits undeferred)" 7
    assert_json r.json '[.run.threads[].waits] | (map(.join) | add > 0.05) and (map(.sleep) | add < 0.02)'
}

test_llvms_openmp_library() {
    clang -O2 -g -fopenmp "$DATA/run/waits.c" -o waits 2>/dev/null || skip "it needs clang and libomp"
    record ./waits uneven
    assert_json r.json '[.run.threads[].run_s] | add | . > 0.28 and . < 0.36'
    assert_json r.json '.run.threads | .[0].waits.barrier > 0.05 and .[1].waits.condition > 0.05'
    assert_json r.json 'every(.run.threads[]; .waits.spin < 0.02)'
    record ./waits tested
    assert_json r.json '.run.threads[1] | .waits.lock > 0.05 and .run_s < 0.03'
    assert_equal "$(record ./waits undeferred)" 7
}

test_a_brisk_lock_is_counted_exactly_and_its_waits_are_seen() {
    build load -fopenmp
    for kind in shared critical; do
        record ./load "$kind" 4 1.5 >/dev/null
        assert_json r.json '.run.locks[0] | .acquired == 6000000 and .wait_s > 0'
        # shellcheck disable=SC2016 # the variable is jq's
        assert_json r.json '.run | .wall_s as $wall |
            every(.threads[]; .run_s + .queued_s + .wait_s < 1.02 * $wall)'
    done
}
