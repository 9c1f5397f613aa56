# shellcheck shell=bash
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

test_hard_programs_run_as_without_us() {
    build stress
    for sampler in $(samplers); do
        for program in fork dlopen cancel robust sigprof sigurg errno c11 threads; do
            assert_equal "$program $(record --sampler="$sampler" ./stress "$program")" "$program ok"
            assert_json r.json '.run | .complete and .exit_status == 0'
            [[ $program != fork ]] || assert_json r.json '[.run.threads[].pid] | unique | length == 31'
        done
        # The last program has 10,000 threads.
        assert_json r.json ".run | ([.threads[].count] | add == 10001) and (.threads | length < 300)
            and any(.locks[]; .line == $(line_of stress counts) and .acquired == 10000)"
    done
}

# The thread after an exec may get an earlier slot than the one before it, within one poll.
test_no_program_is_lost_in_a_quick_exec() {
    build execs
    record ./execs
    assert_equal "$(jq "[.run.locks[] | select(.line == $(line_of execs counts)).acquired] | add" r.json)" 300
}

test_a_program_that_dies_leaves_an_incomplete_profile() {
    build stress
    ulimit -c 0
    for death in crash:139 killed:137 _exit:0; do
        assert_status "${death#*:}" record ./stress "${death%:*}"
        assert_json r.json ".run | (.complete | not) and .exit_status == ${death#*:} and
            any(.notes[]; contains(\"incomplete\")) and
            (.threads[0].run_s | . > 0.1 and . < 0.16) and
            any(.functions[]; .line == $(line_of stress dies) and .run_s > 0.06)"
    done
}

test_the_users_own_preload_sees_its_calls() {
    build preload -fPIC -shared
    build loader
    assert_equal "$(LD_PRELOAD=$PWD/preload "$PARADVISE" run --quiet -o p ./loader)" 1
}

test_a_signal_reaches_the_program_once() {
    build stress
    set -m # gives each job a process group, and leaves SIGINT alone
    for group in - ''; do
        rm -f started
        "$PARADVISE" run --quiet -o p ./stress interrupts >output &
        until [[ -e started ]]; do sleep 0.01; done
        kill -INT -- "$group$!"
        wait $!
        assert_equal "$(<output)" ok
    done
}

test_sanitizers_have_nothing_to_say_of_us() {
    for sanitizer in address thread; do
        build paths -fsanitize="$sanitizer"
        ./paths || continue # some kernels' layout of memory does not suit them
        assert_status 0 record ./paths waits
        assert_equal "$OUTPUT" ""
    done
}

test_a_pipe_closes_when_the_program_closes_it() {
    "$PARADVISE" run --quiet -o p sh -c 'exec >&-; until [ -e closed ]; do sleep 0.01; done' |
        { cat && touch closed; }
    "$PARADVISE" report --format=json -o r.json p
    assert_json r.json '.run | .complete and .exit_status == 0'
}

test_every_way_to_install_a_handler_takes_the_timers_signal_back() {
    build handlers
    for installer in signal __sysv_signal sysv_signal bsd_signal ssignal sigset; do
        assert_equal "$installer $(record --sampler=timer ./handlers $installer)" "$installer 1 1 0 1"
    done
}

test_old_versions_of_functions_keep_their_layouts() {
    build versions -fopenmp
    assert_equal "$(record ./versions)" "depth 2, lock whole, condition whole"
}

test_an_old_dlsym_does_not_mix_the_versions_of_openmp_locks() {
    build old_dlsym -fPIC -shared
    "$GCC" -fopenmp -xc - -o nested <<'END'
#include <omp.h>
int main(void)
{
    omp_nest_lock_t lock;
    omp_init_nest_lock(&lock);
    omp_set_nest_lock(&lock);
    return omp_test_nest_lock(&lock);
}
END
    LD_PRELOAD=$PWD/old_dlsym assert_status 2 record ./nested
    assert_json r.json '.run.exit_status == 2'
}

test_waiters_on_neighbouring_lines_are_kept_apart() {
    {
        echo '#include <pthread.h>
            void *nap(void *p) { return poll(0, 0, 3), p; } pthread_t t; int main(void) {'
        for line in {64..127}; do
            for creator in 10 11; do
                printf '#line %d\npthread_create(&t, 0, nap, 0);\n' $creator
                printf '#line %d\npthread_join(t, 0);\n' "$line"
            done
        done
        echo '}'
    } >joins.c
    "$GCC" -g -include poll.h -pthread joins.c -o joins
    record ./joins
    assert_json r.json '[.run.waits[] | select(.line == 10 or .line == 11) |
        [.waiters[].line] | length > 48 and length == (unique | length)] == [true, true]'
}
