# shellcheck shell=bash
# What the thread-* rules claim is what really happens. Each program is a case, so its finding is
# checked there; here it runs as it is, and again with -DCURED, where the finding must be gone.

# outcome CASE FLAG...: builds and runs it, and prints its output or the signal that ended it.
outcome() {
    local file=$TOP/testsuite/cases/thread/$1 status=0
    "$(compiler_for "$file")" -O2 -pthread -o program "$file" "${@:2}"
    (
        ulimit -c 0
        exec ./program
    ) 2>/dev/null || status=$?
    ((status <= 128)) || kill -l "$status"
}

# cure_gives CASE OUTPUT
cure_gives() {
    local advice
    advice=$(advise "$TOP/testsuite/cases/thread/$1" -DCURED)
    assert_lacks "$advice" "[paradvise:thread-"
    assert_equal "$(outcome "$1" -DCURED)" "$2"
}

# shows CASE FAULTY_OUTPUT CURED_OUTPUT
shows() {
    assert_equal "$(outcome "$1")" "$2"
    cure_gives "$1" "$3"
}

test_thread_join_in_loop_runs_one_thread_at_a_time() {
    shows thread-join-in-loop.c "at most 1 at once" "at most 4 at once"
}

test_thread_attr_unused_loses_the_setting() {
    shows thread-attr-unused.c "another stack" "the stack that was asked for"
}

test_thread_attr_late_loses_the_setting() {
    shows thread-attr-late.c "another stack" "the stack that was asked for"
}

test_thread_attr_uninit_starts_no_thread_or_one_without_a_guard() {
    MALLOC_PERTURB_=1 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 outcome thread-attr-uninit.c >out
    assert_lacks "$(<out)" "the thread ran"
    cure_gives thread-attr-uninit.c "the thread ran"
    shows attr_uninit_static.c "no guard page" "a guard page"
}

test_thread_sched_ignored_never_reaches_the_kernel() {
    shows thread-sched-ignored.c ignored requested
    assert_equal "$(outcome sched_values_refused.c | xargs)" "EINVAL EINVAL EINVAL EINVAL EINVAL"
}

test_thread_affinity_leaves_one_cpu_or_is_refused() {
    assert_equal "$(outcome affinity_empty_set.c)" EINVAL
    (($(nproc) > 1)) || skip "needs two CPUs"
    shows thread-affinity.c "one CPU" "several CPUs"
}

test_thread_scope_stays_as_it_was() {
    assert_equal "$(outcome thread-scope.c)" "system scope"
}

test_thread_stack_size_is_refused_or_overflows() {
    shows thread-stack-size.c "another stack" "the stack that was asked for"
    shows stack_size_below_locals.c SEGV filled
}

test_thread_join_detached_does_not_wait() {
    shows thread-join-detached.c "did not wait" waited
    shows join_detached_std_thread.cpp threw waited
}

test_thread_leak_runs_out_of_threads_or_terminates() {
    shows thread-leak.c "out of threads" "all answered"
    shows leak_std_thread_dropped.cpp ABRT saved
}

test_thread_churn_makes_a_kernel_thread_for_each_piece() {
    shows thread-churn.c "1000 threads" "2 threads"
}

test_thread_shared_arg_repeats_one_part_and_skips_the_others() {
    shows thread-shared-arg.c 222 012
}
