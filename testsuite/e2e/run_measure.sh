# shellcheck shell=bash
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

test_thread_times_match_cpu_times_and_the_hottest_function_is_off_the_path() {
    build paths
    for sampler in $(samplers); do
        record --sampler="$sampler" ./paths chain
        assert_json r.json '.run | .complete and .exit_status == 0 and (.threads | length) == 5'
        assert_json r.json '.run.threads | map({(.name): .run_s}) | add |
            [.background / 0.24, .first / 0.12, .second / 0.12, .third / 0.12] |
            all(. > 0.95 and . < 1.05)'
        assert_json r.json '.run.functions[0] | .name == "background" and .critical_s < 0.02'
        assert_json r.json '.run.critical_path | .length_s > 0.34 and
            ([.segments[] | select(.function | test("^(first|second|third)$")).seconds] | add > 0.27)'
        assert_json r.json '[.findings[] | select(.function == "background")] == []'
    done
    assert_has "$("$PARADVISE" report p | grep -A1 'off the critical path')" "in background"
}

test_waits_are_charged_to_who_caused_them() {
    build paths
    record ./paths waits
    for what in mutex rwlock signal post barrier; do
        assert_json r.json "any(.run.locks[], .run.waits[]; .line == $(line_of paths "holds $what")
            and .wait_s > 0.02 and .waiters[0].line == $(line_of paths "waits for $what"))"
    done
    assert_json r.json '.run.threads[] | select(.name == "waiter") | .run_s < 0.01 and
        (.waits | .lock > 0.06 and .condition > 0.06 and .barrier > 0.02 and .sleep > 0.04)'
    assert_json r.json '.run.threads[0].waits.join > 0.02 and .run.critical_path.length_s > 0.34'
}

test_spinning_is_waiting_and_not_on_the_path() {
    build paths
    record ./paths watchers
    assert_json r.json '.run.threads[] | select(.name == "spinner") | .waits.spin > 3 * .run_s'
    assert_json r.json '.run.functions[0] | .name == "background" and .critical_s > 0.15'
}

test_cxx_waits_point_at_the_users_lines() {
    for level in -O0 -O2; do
        build standard "$level"
        record ./standard
        assert_json r.json ".run.locks[0] | (.file | endswith(\"standard.cpp\")) and .acquired == 1
            and .line == $(line_of standard holds) and .waiters[0].line == $(line_of standard waits)"
        assert_json r.json "any(.run.waits[]; .waiters[0].line == $(line_of standard joins))"
        assert_json r.json '.run.threads[0].waits.condition > 0.04'
    done
}

test_openmp_constructs_work_as_before_even_in_a_module() {
    build omp -fopenmp -fPIC -shared && mv omp module.so
    build omp -fopenmp
    build loader
    local expected
    expected=$(./omp)
    assert_equal "$(record ./omp)" "$expected"
    assert_json r.json '[.run.locks[] | {(.name): .acquired}] | add ==
        {"omp critical": 1000, "omp atomic": 1000, "omp_set_lock": 4}'
    assert_equal "$(record --sampler=timer ./loader ./module.so constructs)" "$expected"
    assert_json r.json 'any(.run.locks[]; .function == "constructs" and .acquired == 1000)'
}

test_tasks_inside_a_barrier_are_work() {
    build omp -fopenmp
    record ./omp tasks
    assert_json r.json '[.run.threads[].run_s] | add | . > 0.29 and . < 0.33'
    assert_json r.json '.run.functions[0] | .name == "in_task" and .run_s > 0.2'
}

test_the_path_follows_the_steps_of_a_script() {
    build paths
    record sh -c './paths; ./paths'
    assert_json r.json '[.run.critical_path.segments[] | select(.function == "first")] |
        (map(.seconds) | add > 0.19) and (map(.tid) | unique | length == 2)'
}

test_a_program_without_lines_is_measured_by_function() {
    build paths -g0 -no-pie
    record ./paths
    assert_json r.json '.run | .functions[0].name == "first" and any(.notes[]; contains("with -g"))'
    build paths -gdwarf-4
    record ./paths
    assert_json r.json '.run | (.functions[0].file | endswith("paths.c")) and
        all(.notes[]; contains("-g") | not)'
}

test_a_static_program_is_sampled_alone() {
    build paths -static
    for sampler in $(samplers); do
        record --sampler="$sampler" ./paths uneven
        assert_json r.json '.run | .complete and any(.notes[]; contains("static program")) and
            ([.threads[].run_s] | add > 0.25)'
        [[ $sampler == timer ]] || assert_json r.json '.run.functions[0].name == "sibling"'
    done
}

test_a_trace_holds_the_waits() {
    build paths
    record --trace ./paths waits
    "$PARADVISE" report --format=perfetto -o trace.json p
    assert_json trace.json '[.. | .name? | strings] |
        index("sem_wait") and index("pthread_barrier_wait")'
}

test_debian_compressors_give_the_same_output() {
    seq 700000 >input
    for command in 'pigz -n -p2' 'xz -T2 -1 --block-size=1MiB'; do
        # shellcheck disable=SC2086 # the command has arguments
        cmp <($command -c input) <(record $command -c input)
        wait $!
        assert_json r.json '.run | .complete and (.threads | length >= 3) and
            (.libraries[0].path | test("libz|liblzma"))'
        assert_json r.json 'all(.findings[]; .rule != "lib-serial")'
    done
}

test_threads_shorter_than_a_period_are_sampled() {
    build paths
    record ./paths brief
    assert_json r.json 'any(.run.functions[]; .name == "brief")'
}

test_copyprivate_and_awaited_dependences_are_waits() {
    build omp -fopenmp
    assert_equal "$(record ./omp copy)" $'7\n7'
    assert_json r.json 'any(.run.waits[]; .function == "copy_private" and .wait_s > 0.03) and
        every(.run.threads[]; .waits.sleep + .waits.spin < 0.03)'
    assert_equal "$(record ./omp depend)" 7
    assert_json r.json 'any(.run.waits[]; .name == "omp task" and .cause == "join")'
    # That region ends in a tail call of a barrier, which returns into the runtime.
    assert_json r.json 'every(.run.waits[]; .file | endswith("omp.c"))'
}
