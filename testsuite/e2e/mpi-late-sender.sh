# shellcheck shell=bash
# shellcheck source=testsuite/ranks.sh
. "$TOP/testsuite/ranks.sh"

assert_late_sender() {
    local send receive
    send=$(marked waits.c 'late send') receive=$(marked waits.c 'idle receive')
    assert_found mpi-late-sender ".line == $send and any(.notes[]; .line == $receive)"
    assert_json report.json "[.run.call_sites[] | select(.name == \"MPI_Recv\")] | max_by(.idle_s) |
        .line == $receive and .idle_s > 0.25 and .idle_s <= .total_s"
    local text idle
    text=$("$PARADVISE" report --all p)
    idle=$(sed -nE 's/.*rank ([0-9]+) sat idle for ([^,]*),.*/idle \2, on rank \1/p' <<<"$text" | head -1)
    assert_has "$(grep "waits.c:$receive .*MPI_Recv" <<<"$text")" "${idle:?}"
    assert_json report.json '[.run.critical_path.segments[] | select(.waiting)] |
        any(.file | endswith("waits.c"))'
}

test_the_late_one_of_several_sends_is_blamed() {
    mpi_build waits.c
    mpi_profile 2 -- ./app late
    assert_late_sender
    mpi_profile 4 --trace -- ./app late
    assert_late_sender
}

# edit_part RANK FILTER: changes what that rank recorded.
edit_part() {
    local part=(p/*/"$1".part.json)
    jq -c "$2" "${part[0]}" >edited.json
    mv edited.json "${part[0]}"
}

# Both ranks work alike, and the figures become those of a machine where the receiver shared its CPU.
test_a_receiver_kept_from_its_cpu_blames_no_sender() {
    mpi_build waits.c
    mpi_profile 2 -- ./app stream 1000 1024
    edit_part 0 '.threads[0].ns.queued = 0'
    edit_part 1 '.threads[0].ns.queued = 60000000 |
        (.sites[] | select(.name == "MPI_Recv" and .total_ns > 0)) +=
            {total_ns: 143000000, wait_ns: 140000000}'
    report_profile
    assert_json report.json 'any(.run.call_sites[]; .name == "MPI_Recv" and .idle_s > 0.1)'
    assert_no_mpi_finding
}
