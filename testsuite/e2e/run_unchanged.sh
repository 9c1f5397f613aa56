# shellcheck shell=bash
# Programs that could notice the runtime: by their stacks, their symbols or their arithmetic.
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

# as_alone SAMPLER COMMAND...: it succeeds alone, and prints the same under the runtime.
as_alone() {
    assert_status 0 "${@:2}"
    local alone=$OUTPUT
    assert_status 0 record --sampler="$1" -- "${@:2}"
    assert_equal "$OUTPUT" "$alone"
}

assert_sampled() {
    assert_json r.json 'any(.run.functions[]; .name == "work" and .run_s > 0)'
}

test_a_small_thread_stack_is_enough() {
    build small_stack -O1 -Wl,-z,now
    build stacks -Wl,-z,now
    for sampler in $(samplers); do
        as_alone "$sampler" ./small_stack
        as_alone "$sampler" ./stacks full
    done
}

test_a_stack_that_the_program_supplies_is_enough() {
    build stacks -Wl,-z,now
    for sampler in $(samplers); do
        as_alone "$sampler" ./stacks supplied in-a-crowd
        assert_sampled
    done
}

test_a_coroutines_stack_is_enough() {
    build stacks -Wl,-z,now
    as_alone timer ./stacks coroutine
    assert_sampled
}

test_a_sample_stops_at_a_guard_page() {
    build stacks -Wl,-z,now
    as_alone timer ./stacks carved
    assert_sampled
}

test_the_heap_is_not_taken_for_an_unlimited_stack() {
    ulimit -s unlimited || skip "the stack has a hard limit"
    build heap_coroutine -O1
    as_alone timer ./heap_coroutine
}

test_a_small_alternate_stack_takes_no_sample() {
    build small_alternate_stack -O1
    as_alone timer ./small_alternate_stack
    assert_json r.json 'any(.run.notes[]; contains("alternate signal stack"))'
}

test_an_alternate_stack_stays_the_programs() {
    build stacks -Wl,-z,now
    as_alone timer ./stacks handler
    assert_sampled
}

test_a_handler_without_an_alternate_stack_has_as_much_room_as_its_thread() {
    build stacks -Wl,-z,now
    as_alone timer ./stacks roomy
    assert_sampled
}

test_an_alternate_stack_among_local_variables_takes_no_sample() {
    build stacks -Wl,-z,now
    as_alone timer ./stacks dangling
}

test_a_program_may_wait_for_the_timers_signal() {
    "$GCC" -xc - -o urgent <<'END'
#include <signal.h>
int main(void)
{
    sigset_t urgent;
    sigemptyset(&urgent);
    sigaddset(&urgent, SIGURG);
    sigprocmask(SIG_BLOCK, &urgent, 0);
    raise(SIGURG);
    return sigtimedwait(&urgent, 0, &(struct timespec){0}) != SIGURG;
}
END
    as_alone timer ./urgent
}

test_a_weak_reference_finds_no_wrapper() {
    build weak_mpi_and_openmp -O1
    assert_equal "$(record ./weak_mpi_and_openmp)" "serial serial"
}

test_a_program_finds_only_the_libraries_that_it_has() {
    build probing -fPIC -shared && mv probing probing.so
    "$GCC" -shared -fPIC -xc - -o needy.so <<<'int MPI_Init(); int answer(void) { return MPI_Init(); }'
    build probing
    as_alone timer ./probing ./probing.so ./needy.so
    build probing -Wl,--no-as-needed -fopenmp
    as_alone timer ./probing ./probing.so
}

test_each_module_keeps_its_own_stand_ins() {
    cat >module.c <<'END'
char padding[VALUE * 400000] = {1};
int MPI_Init(void) { return VALUE; }
int mpi_send_(void) { return 10 * VALUE; }
int GOMP_single_start(void) { return 100 * VALUE; }
int clFinish(void) { return 1000 * VALUE; }
int answer(void) { return MPI_Init() + mpi_send_() + GOMP_single_start() + clFinish(); }
END
    "$GCC" -shared -fPIC -DVALUE=1 module.c -o 1.so
    "$GCC" -shared -fPIC -DVALUE=2 module.c -o 2.so
    "$GCC" -shared -fPIC -DVALUE=3 module.c -o kept.so -Wl,-z,nodelete
    build probing
    as_alone timer ./probing ./1.so ./2.so ./kept.so ./1.so ./kept.so
    assert_equal "$(grep -v '^ ' <<<"$OUTPUT" | xargs)" "1111 2222 3333 1111 3333"
}

test_probes_raise_no_floating_point_flag() {
    cat >flags.c <<'END'
#include <fenv.h>
#include <paradvise.h>
int main(void)
{
    paradvise_region_begin("nothing");
    paradvise_region_end("nothing");
    return fetestexcept(FE_ALL_EXCEPT);
}
END
    "$GCC" -I"$BUILD/include" flags.c -lm -o flags
    as_alone timer ./flags
}

test_a_cancelled_wait_ends_before_the_cleanup() {
    build cleanup_after_cancel
    assert_status 0 record ./cleanup_after_cancel
    assert_json r.json '.run | .critical_path.length_s > 0.08 and .threads[1].run_s > 0.08 and
        .threads[0].waits.join > 0.08'
}
