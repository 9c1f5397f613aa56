# shellcheck shell=bash
# shellcheck source=testsuite/costs.sh
. "$TOP/testsuite/costs.sh"

test_a_hot_call_is_named_with_what_it_spends_its_time_on() {
    local mode rule line
    build_costly calls.cpp
    for mode in formatting exceptions tree copying; do
        record_costly "$mode"
        line=$(grep -nF "/* $mode */" "$DATA/costs/calls.cpp" | cut -d: -f1)
        rule=op-call
        [[ $mode != copying ]] || rule=mem-temporary
        assert_json r.json ".findings[0] | .rule == \"$rule\" and .line == $line and .gain > 1.1 and
            (.message | contains(\"$mode\")) and .notes != []"
    done
}
