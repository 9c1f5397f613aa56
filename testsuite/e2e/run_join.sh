# shellcheck shell=bash
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

test_alone_each_planted_bottleneck_ranks_first() {
    needs_two_cpus
    # The call graph alone sees through the decoys of these two.
    local seen_through=" nbody.c correlate.c "
    for example in "${PLANTED[@]}"; do
        build_example "$example" program
        "$PARADVISE" report --format=json -o r.json program
        [[ $seen_through == *" $example "* ]] || ! planted_ranks_first "$example" ||
            fail "$example has no decoy that looks worse"
        for sampler in $(samplers); do
            record --sampler="$sampler" ./program >/dev/null
            planted_ranks_first "$example" ||
                fail "$example, $sampler: $(jq -c '.findings[:3]' r.json)"
            assert_json r.json '.findings[0].gain > 1.1'
        done
    done
}

test_a_healthy_program_is_promised_nothing() {
    build_example healthy.c program
    for sampler in $(samplers); do
        record --sampler="$sampler" ./program >/dev/null
        assert_json r.json 'all(.findings[]; .gain <= 1.1)'
    done
}

test_false_sharing_is_told_from_true_and_from_none() {
    needs_two_cpus
    build sharing
    record ./sharing 1
    assert_json r.json ".findings[0] | .rule == \"share-false\" and .status == \"measured\" and
        .line == $(line_of sharing stores) and (.message | contains(\"'counters'\"))"
    for distance in 0 16; do
        record ./sharing "$distance"
        assert_json r.json 'all(.findings[]; .rule != "share-false")'
    done
}
