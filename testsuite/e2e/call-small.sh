# shellcheck shell=bash

# report_on FLAG...: a run of a tiny function in one unit, called from another.
report_on() {
    with_plugin "$DATA/probes/tiny.c" "$DATA/probes/tiny_caller.c" -g -o program \
        -fplugin-arg-paradvise-quiet -fplugin-arg-paradvise-inst-functions "$@"
    "$PARADVISE" run -o profile -- ./program 2>report.txt
    "$PARADVISE" report --format=json -o report.json profile
}

test_names_the_other_unit_and_spares_what_was_inlined() {
    report_on -O2
    assert_json report.json '[.findings[] | select(.rule == "call-small")] |
        length == 1 and (.[0] | .function == "tiny" and .line == 1 and .gain > 1.03 and
        any(.notes[]; .message | contains("another unit")) and any(.notes[]; .line == 14))'
    assert_json report.json '.run.probed_functions[] | select(.name == "tiny") |
        .calls == 30000000 and .throttled and .timed < 3000000'
    assert_json report.json '.run.probed_functions[] | select(.name == "inlined") | .inlined == 30000000'
    assert_json report.json '.run.probe_cost_s > 0'
    assert_has "$(cat report.txt)" "-fplugin-arg-paradvise-inst-exclude='tiny'"

    report_on -O2 -fplugin-arg-paradvise-inst-exclude="$(jq -r .run.probe_exclusions report.json)"
    assert_json report.json '[.run.probed_functions[].name] | sort == ["inlined", "main"]'
    assert_json report.json 'all(.findings[]; .rule != "call-small")'
}

test_names_the_flags() {
    report_on -O1 -fno-inline -fPIC
    assert_has "$(cat report.txt)" 'compiled without inlining'
    assert_has "$(cat report.txt)" '-fno-semantic-interposition'
}
