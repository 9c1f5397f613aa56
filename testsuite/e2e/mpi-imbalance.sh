# shellcheck shell=bash
# shellcheck source=testsuite/ranks.sh
. "$TOP/testsuite/ranks.sh"

assert_imbalance() {
    assert_found mpi-imbalance ".line == $(marked waits.c prepare) and
        (.message | startswith(\"rank 1 \")) and any(.notes[]; .line == $(marked waits.c reduce))"
}

test_the_extra_work_is_blamed() {
    mpi_build waits.c
    mpi_profile 4 -- ./app uneven
    assert_imbalance
    mpi_profile 2 --trace -- ./app uneven
    assert_imbalance
}

test_even_work_on_too_few_cpus_is_not() {
    local cpu
    cpu=$(taskset -pc $$ | grep -oE '[0-9]+$')
    mpi_build waits.c
    mpi_profile 3 --trace -- taskset -c "$cpu" ./app even
    assert_no_mpi_finding
}

test_a_broadcast_waits_for_its_root_and_not_for_a_later_rank() {
    mpi_build waits.c
    mpi_profile 3 -- ./app broadcast
    assert_found mpi-imbalance '.message | startswith("rank 0 ") and contains("MPI_Bcast")'
}
