# shellcheck shell=bash
# shellcheck source=testsuite/costs.sh
. "$TOP/testsuite/costs.sh"

test_an_emulated_instruction_ranks_first() {
    marked_cause_ranks_first popcount_without_march.c
    assert_json r.json '.findings[0].gain > 1.3'
}

test_a_build_with_the_instruction_needs_no_other_target() {
    build_costly popcount_without_march.c -march=native
    record_costly ""
    assert_json r.json '.run.complete and all(.findings[]; .rule != "build-target")'
}
