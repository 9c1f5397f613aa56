# shellcheck shell=bash
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

test_serial_work_is_found_only_where_a_cpu_is_free() {
    needs_two_cpus
    build paths
    record ./paths
    assert_json r.json '.findings[0] | .rule == "run-serial" and .function == "first" and .gain > 1.5'
    taskset -c "$(first_cpus 1)" "$PARADVISE" run --quiet -o p ./paths
    assert_has "$("$PARADVISE" report p)" "no findings"
}

test_uneven_threads_are_an_imbalance_instead() {
    needs_two_cpus
    build paths
    record ./paths uneven
    assert_json r.json "[.findings[] | [.rule, .line]] == [[\"par-imbalance\", $(line_of paths uneven)]]"
}

test_uneven_threads_are_an_imbalance_though_one_was_long_queued() {
    needs_two_cpus
    build paths
    record ./paths starved
    assert_json r.json "any(.findings[]; [.rule, .line] == [\"par-imbalance\", $(line_of paths uneven)])"
}
