# shellcheck shell=bash

test_the_tables_of_format_1_still_open() {
    "$PARADVISE" report --format=json -o r.json "$DATA/tables/profile-format-1"
    assert_json r.json '.run.probed_functions | map([.name, .line, .calls]) == [["main", 10, 1]]'
    assert_json r.json '.run.trip_counts | map([.line, .entries, .least, .greatest]) == [[31, 1, 3, 3]]'
    assert_json r.json '.run.devices[0].busy_s == 0.154931778'
}
