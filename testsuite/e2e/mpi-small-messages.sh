# shellcheck shell=bash
# shellcheck source=testsuite/ranks.sh
. "$TOP/testsuite/ranks.sh"

test_many_small_messages_but_not_few_or_large() {
    mpi_build waits.c
    mpi_profile 2 -- ./app stream 400000 8
    assert_found mpi-small-messages ".line == $(marked waits.c stream)"
    mpi_profile 2 -- ./app stream 100 8
    assert_no_mpi_finding
    mpi_profile 2 -- ./app stream 1000 1024
    assert_no_mpi_finding
}

test_small_collective_calls_in_a_row_but_not_with_work_between() {
    mpi_build waits.c
    mpi_profile 1 -- ./app each 3000000 0
    assert_found mpi-small-messages ".line == $(marked waits.c each)"
    mpi_profile 1 -- ./app each 100000 3000
    assert_no_mpi_finding
}
