# shellcheck shell=bash
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

test_a_serial_blas_is_found_and_a_threaded_one_is_not() {
    needs_two_cpus
    local folder expected
    folder=/usr/lib/$("$GCC" -print-multiarch)/openblas
    build dgemm "$folder-serial/libblas.so.3"
    expected=$(LD_LIBRARY_PATH=$folder-serial ./dgemm)
    assert_equal "$(LD_LIBRARY_PATH=$folder-serial record ./dgemm)" "$expected"
    assert_json r.json ".findings[0] | .rule == \"lib-serial\" and .line == $(line_of dgemm calls) and
        .gain > 1.5 and (.message | contains(\"dgemm_\")) and
        any(.notes[]; .message | contains(\"threaded BLAS\"))"
    assert_equal "$(LD_LIBRARY_PATH=$folder-pthread record ./dgemm)" "$expected"
    assert_json r.json "all(.findings[]; .rule != \"lib-serial\") and
        .run.libraries[0].callers[0].line == $(line_of dgemm calls)"
}

test_a_stripped_module_is_charged_to_the_calling_line() {
    needs_two_cpus
    build paths -fPIC -shared -s
    build loader
    record --sampler=timer ./loader ./paths main
    assert_json r.json ".findings[0] | .rule == \"lib-serial\" and .line == $(line_of loader calls)"
}

test_work_below_a_huge_frame_is_charged_to_the_calling_line() {
    build deep -fPIC -shared -s
    build loader
    record ./loader ./deep driver
    assert_json r.json ".run.libraries[0].callers[0].line == $(line_of loader calls)"
}
