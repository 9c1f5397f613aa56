# shellcheck shell=bash
# Runs, profiles and records at and past their limits, under a cap on memory and CPU time.
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

cap() { ulimit -v 2000000 -t 60; }

# crowd KIND COUNT: records a program that makes so many threads, processes or sites.
crowd() {
    build crowd
    cap
    export MALLOC_ARENA_MAX=1 # each arena would take 64 MB of the address space
    local status=0
    record ./crowd "$@" >output || status=$?
    ((status != 77)) || skip "this machine allows too few threads"
    assert_equal "$status $(<output)" "0 ok"
}

assert_note() { assert_json r.json "any(.run.notes[]; contains(\"$1\"))"; }

assert_refused() {
    assert_status 2 "$PARADVISE" report p
    assert_has "$OUTPUT" "$1"
}

test_threads_past_the_limit_run_unrecorded() {
    crowd threads 4100
    assert_json r.json '[.run.threads[].count] | add >= 4096'
    assert_note "more threads than can be recorded"
    assert_json p/run-*/0.part.json '.lost.threads >= 4'
}

test_processes_past_the_limit_run_unrecorded() {
    crowd processes 8200
    assert_json p/run-*/0.part.json '.lost.processes == 9'
    assert_note "more processes than can be recorded"
}

test_call_sites_past_the_limit_have_no_place() {
    crowd sites 65600
    assert_json p/run-*/0.part.json '.lost.sites == 65600 - 65519'
    assert_note "more call sites than can be recorded"
}

test_a_thousand_traced_ranks_merge() {
    "$TOOLS/simulate_ranks" p 1024 10 0 0
    cap
    "$PARADVISE" report --format=json -o r.json p
    assert_json r.json '.run | .complete and (.clocks | length == 1024)'
}

test_a_job_may_have_ranks_up_to_the_limit() {
    "$TOOLS/simulate_ranks" p 2 10 0 0
    cap
    sed -i 's/"ranks":"2"/"ranks":"16777215"/' p/*.part.json
    "$PARADVISE" report --format=json -o r.json p
    assert_note "and 16777205 more went missing"
    sed -i 's/"ranks":"16777215"/"ranks":"16777216"/' p/*.part.json
    assert_refused "more ranks than the limit"
}

test_a_trace_may_have_events_up_to_the_limit() {
    mkdir p
    cp "$DATA/profile-format-1.json" p/0.part.json
    cap
    truncate -s $((48 << 20)) p/0.trace
    "$PARADVISE" report p >output
    for size in +48 64G; do
        truncate -s "$size" p/0.trace
        assert_refused "past the limit of 1,048,576 events"
    done
}

test_a_part_past_the_limit_is_refused() {
    mkdir p
    cap
    truncate -s 1025M p/0.part.json
    assert_refused "larger than the limit of 1 GiB"
}

# libxml2 has limits of its own at 10 MB. The unit test of records passes the limit of 1 GiB.
test_a_record_of_many_loops_opens() {
    local sample=$DATA/record-format-1.xml
    {
        sed '/<loop /,$d' "$sample"
        seq -f '<loop file="1" line="%.0f" column="1" function="a_name_that_is_long_enough_to_fill_the_record" depth="1" work="10"/>' 100000
        sed -n '/<loop /,$p' "$sample"
        printf '\0'
    } >record.xml
    "$GCC" -c -xc /dev/null -o large.o
    objcopy --add-section .paradvise=record.xml large.o
    cap
    assert_status 0 "$PARADVISE" report large.o
    assert_has "$OUTPUT" "100003 loops"
}
