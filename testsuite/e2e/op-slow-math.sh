# shellcheck shell=bash
# shellcheck source=testsuite/costs.sh
. "$TOP/testsuite/costs.sh"

test_a_huge_angle_ranks_first() {
    marked_cause_ranks_first sine_of_huge_phase.c
    assert_json r.json '.findings[0].gain > 1.3'
}

test_a_small_angle_takes_no_slow_path() {
    build_costly sine_of_huge_phase.c -DFIXED
    record_costly ""
    assert_json r.json '.run.complete and all(.findings[]; .rule != "op-slow-math")'
}
