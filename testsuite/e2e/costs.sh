# shellcheck shell=bash
# shellcheck source=testsuite/costs.sh
. "$TOP/testsuite/costs.sh"

test_a_temporary_argument_ranks_first() {
    marked_cause_ranks_first expression_argument.F90
    assert_json r.json '.findings[0].gain > 1.3'
}

test_a_flush_for_each_line_ranks_first() {
    marked_cause_ranks_first flush_per_line.cpp
    assert_json r.json '.findings[0].gain > 1.3'
}

test_a_length_in_the_test_ranks_first() {
    marked_cause_ranks_first length_in_loop_test.c
    assert_json r.json '.findings[0].gain > 1.3'
}

test_a_small_power_ranks_first() {
    marked_cause_ranks_first pow_small_integer.cpp
    assert_json r.json '.findings[0].gain > 1.3'
}

test_quadruple_precision_ranks_first() {
    marked_cause_ranks_first quad_by_accident.F90
    assert_json r.json '.findings[0].gain > 1.3'
}

test_wide_records_rank_first() {
    marked_cause_ranks_first records_to_columns.cpp
    assert_json r.json '.findings[0].gain > 1.3'
}

test_rows_a_power_of_two_apart_rank_first() {
    marked_cause_ranks_first rows_a_power_of_two_apart.c
    assert_json r.json '.findings[0].gain > 1.3'
}

test_a_buffer_for_each_step_ranks_first() {
    marked_cause_ranks_first allocation_in_time_step.c
    assert_json r.json 'any(.findings[0].notes[]; .message | contains("page faults"))'
}

test_a_trimmed_heap_is_named_with_its_page_faults() {
    build_costly heap_trim_in_time_step.c
    record_costly ""
    assert_json r.json 'any(.findings[]; .rule == "mem-alloc" and .gain > 1.05 and
        any(.notes[]; .message | contains("page faults")))'
    assert_json r.json 'all(.findings[]; .rule != "vec-call" or (.message | contains("free") | not))'
}
