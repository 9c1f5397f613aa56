# shellcheck shell=bash
# shellcheck source=testsuite/ranks.sh
. "$TOP/testsuite/ranks.sh"

assert_late_sender() {
    local send receive
    send=$(marked waits.c 'late send') receive=$(marked waits.c 'idle receive')
    assert_found mpi-late-sender ".line == $send and any(.notes[]; .line == $receive)"
    assert_json report.json "[.run.call_sites[] | select(.name == \"MPI_Recv\")] | max_by(.idle_s) |
        .line == $receive and .idle_s > 0.25 and .idle_s <= .total_s"
}

test_the_late_one_of_several_sends_is_blamed() {
    mpi_build waits.c
    mpi_profile 2 -- ./app late
    assert_late_sender
    mpi_profile 4 --trace -- ./app late
    assert_late_sender
}
