# shellcheck shell=bash
# The MPI and OpenSHMEM adapters: counts, clocks, the path across ranks, and faults.
# shellcheck source=testsuite/ranks.sh
. "$TOP/testsuite/ranks.sh"

assert_counts() {
    local ranks=$1 name count bytes
    assert_equal "$(<output)" "all is well"
    while read -r name count bytes; do
        assert_calls "$ranks" "MPI_$name" "$count" "$bytes"
    done <<END
Send 11 8000
Irecv 31 8160
Isend 20 160
Wait 12 0
Startall 4 192
Waitany 8 0
Issend 2 88
Probe 1 0
Recv 1 40
Mrecv 1 48
Allreduce 3 48
Bcast 1 64
Allgather 1 8
Alltoall 1 $((12 * ranks))
Ireduce 1 20
Sendrecv_replace 50 200
Comm_dup 1 0
Put 1 32
Get 1 8
Win_fence 3 0
END
    assert_json report.json 'every(.run.calls[]; .name != "MPI_Ibarrier" and .name != "MPI_Test")'
    assert_json report.json ".run.traffic == [range($ranks) |
        {from: ., to: ((. + 1) % $ranks), count: 88, bytes: 8584}]"
    assert_json report.json "any(.run.call_sites[];
        .name == \"MPI_Irecv\" and .line == $(marked counts.c irecv) and .bytes == 8000)"
    assert_json report.json ".run.complete and (.run.clocks | map(.rank)) == [range($ranks)]"
}

test_counts_with_open_mpi() {
    mpi_build counts.c
    mpi_profile 4 -- ./app
    assert_counts 4
    "$PARADVISE" run -o p --quiet --trace -- mpirun.openmpi -np 2 ./app >output
    report_profile
    assert_counts 2
}

test_counts_with_mpich() {
    MPI=mpich
    mpi_build counts.c
    mpi_profile 2 --trace -- ./app
    assert_counts 2
}

test_counts_in_each_fortran_binding() {
    local binding
    for MPI in openmpi mpich; do
        for binding in 1 2 3; do
            mpi_build counts.F90 -DBINDING=$binding
            mpi_profile 2 -- ./app
            assert_calls 2 MPI_Send 10 8000
            assert_calls 2 MPI_Irecv 10 8000
            assert_calls 2 MPI_Wait 10 0
            assert_calls 2 MPI_Allreduce 1 32
            assert_json report.json "[.run.call_sites[] | select(.name == \"MPI_Send\") | .line] |
                unique == [$(marked counts.F90 send)]"
        done
    done
}

test_polls_intercommunicators_and_errors() {
    mpi_build mixed.c
    mpi_profile 2 -- ./app
    assert_calls 2 MPI_Scatter 1 8
    assert_calls 2 MPI_Ssend 1 0
    assert_json report.json '[.run.calls[] | select(.name == "MPI_Gatherv").bytes] == [4, 12]'
    assert_json report.json '.run.traffic == [{from: 1, to: 0, count: 1, bytes: 4}]'
    assert_found mpi-late-sender ".line == $(marked mixed.c 'late send')"
}

test_another_tool_still_sees_the_calls() {
    cat >tool.c <<'END'
#include <mpi.h>
#include <stdio.h>
int MPI_Barrier(MPI_Comm comm) { puts("seen"); return PMPI_Barrier(comm); }
END
    mpicc.openmpi -shared -fPIC tool.c -o libtool.so
    mpi_build waits.c "$PWD/libtool.so"
    mpi_profile 2 -- ./app none
    assert_equal "$(xargs <output)" "seen seen"
    assert_calls 2 MPI_Barrier 1 0
    assert_json report.json 'every(.run.call_sites[]; .function == "main")'
}

test_openshmem() {
    local ranks trace=()
    oshcc -O2 -g "$DATA/ranks/shmem.c" -o app
    for ranks in 2 4; do
        timeout 120 oshrun -np $ranks "$PARADVISE" run -o p --quiet "${trace[@]}" -- ./app >output
        report_profile
        assert_equal "$(<output)" "all is well"
        assert_calls $ranks shmem_double_put 10 2560
        assert_calls $ranks shmem_getmem 1 24
        assert_calls $ranks shmem_long_atomic_fetch_add 3 24
        assert_calls $ranks shmem_set_lock 1 0
        assert_calls $ranks shmem_barrier_all 2 0
        assert_calls $ranks shmem_long_sum_to_all 1 8
        assert_json report.json 'every(.run.calls[]; .name | startswith("shmem_"))'
        assert_json report.json "any(.run.call_sites[];
            .line == $(marked shmem.c 'idle wait') and .idle_s > 0.2)"
        assert_found mpi-late-sender ".line == $(marked shmem.c 'late put')"
        assert_json report.json ".run.clocks | length == $ranks and all((.offset_s | fabs) <= .error_s)"
        trace=(--trace)
    done
}

test_path_crosses_ranks_and_threads() {
    mpi_build waits.c
    mpi_profile 2 --trace -- ./app relay
    # shellcheck disable=SC2016 # jq's variables
    assert_json report.json 'def on_path($rank; $name):
            [.run.critical_path.segments[] | select(.rank == $rank and .function == $name).seconds] |
            add // 0;
        on_path(1; "prepare") > 0.15 and on_path(0; "finish") > 0.075 and on_path(0; "aside") < 0.01'
}

test_one_report_is_printed() {
    mpi_build waits.c
    assert_status 0 mpi_run 2 "$PARADVISE" run -o p -- ./app late
    assert_equal "$(grep -c 'The profile is in' <<<"$OUTPUT")" 1
    assert_has "$OUTPUT" "that rank 1 sends late"
    assert_has "$OUTPUT" "rank 1 to rank 0"
    assert_lacks "$OUTPUT" "missing"
}

test_an_abort_leaves_a_report() {
    for MPI in openmpi mpich; do
        mpi_build waits.c
        mpi_run 2 "$PARADVISE" run -o p --quiet -- ./app abort >output 2>&1 && fail "no abort"
        report_profile
        assert_json report.json '(.run.complete | not) and any(.run.notes[]; . == "rank 1 aborted the job")'
        assert_json report.json 'any(.run.calls[]; .rank == 1 and .name == "MPI_Barrier")'
    done
}

test_a_rank_that_never_finalizes_is_named() {
    mpi_build waits.c
    mpi_run 2 "$PARADVISE" run -o p --quiet -- ./app leave >output 2>&1 || true
    report_profile
    assert_json report.json 'any(.run.notes[]; test("^ranks? (0, )?1 never got through MPI_Finalize"))'
}

test_only_some_ranks_recorded() {
    mpi_build counts.c
    mpi_run 1 "$PARADVISE" run -o p --quiet -- ./app : -np 1 ./app >output
    report_profile
    assert_equal "$(<output)" "all is well"
    assert_calls 1 MPI_Send 11 8000
    assert_json report.json 'any(.run.notes[]; startswith("rank 1 went missing"))'
}

test_runs_are_never_mixed() {
    MPI=mpich
    mpi_build waits.c
    mpi_profile 3 -- ./app none
    cp p/run-*/1.part.json earlier.json
    mpi_profile 2 -- ./app none
    assert_calls 2 MPI_Barrier 1 0
    cp earlier.json p/run-*/1.part.json
    assert_status 2 "$PARADVISE" report p
    assert_has "$OUTPUT" "ranks of different runs"
}

test_a_full_trace_says_so() {
    mpi_build waits.c
    mpi_profile 2 --trace -- ./app stream 360000 8
    assert_json report.json 'any(.run.notes[]; contains("reached its limit"))'
    assert_calls 1 MPI_Send 360000 2880000
}

test_an_unknown_mpi_is_refused() {
    cat >other.c <<'END'
int MPI_Init(int *argc, char ***argv) { return 0; }
int MPI_Put(long a, long b, long c, long d, long e, long f, long g, long h) { return a + f * g - h; }
END
    cat >main.c <<'END'
int MPI_Init(int *, char ***), MPI_Put(long, long, long, long, long, long, long, long);
int main(void) { return MPI_Init(0, 0) + MPI_Put(1, 2, 3, 4, 5, 6, 7, 8); }
END
    "$GCC" -shared -fPIC -Wl,-soname,libmpi.so.99 other.c -o libmpi.so.99
    "$GCC" main.c libmpi.so.99 -Wl,-rpath,"$PWD" -o app
    assert_status 35 "$PARADVISE" run -o p -- ./app
    assert_has "$OUTPUT" "not built for libmpi.so.99"
}

test_finalize_lets_the_programs_callbacks_talk_first() {
    for MPI in openmpi mpich; do
        mpi_build corners.c
        mpi_profile 2 -- ./app farewell
        assert_equal "$(<output)" dismissed
        assert_json report.json '.run | .complete and (.clocks | length == 2)'
    done
}

test_nothing_is_sent_beyond_the_edge_of_a_grid() {
    mpi_build corners.c
    mpi_profile 2 -- ./app line
    assert_calls 2 MPI_Neighbor_alltoall 1 8
    assert_calls 2 MPI_Neighbor_alltoallv 1 12
    assert_calls 2 MPI_Ineighbor_allgatherv 1 12
}

test_a_failed_wait_without_statuses_fails_as_before() {
    for MPI in openmpi mpich; do
        mpi_build corners.c
        mpi_profile 2 -- ./app truncated
        assert_has "$(<output)" class
        assert_equal "$(<output)" "$(mpi_run 2 ./app truncated)"
    done
}

test_a_module_reaches_its_mpi_by_a_tail_call() {
    cat >module.c <<'END'
#include <mpi.h>
int start(void) { return MPI_Init(0, 0); }
int stop(void) { return MPI_Finalize(); }
END
    cat >host.c <<'END'
#include <dlfcn.h>
int main(void)
{
    void *module = dlopen("./module.so", RTLD_NOW | RTLD_LOCAL);
    int (*start)(void) = dlsym(module, "start"), (*stop)(void) = dlsym(module, "stop");
    return start() || stop();
}
END
    MPI=mpich
    mpicc.mpich -O2 -shared -fPIC module.c -o module.so
    "$GCC" host.c -ldl -o host
    mpi_profile 2 -- ./host
    assert_calls 2 MPI_Init 1 0
}

test_calls_are_seen_however_the_program_is_linked() {
    MPI=mpich
    for flags in '-fno-plt -Wl,-z,now' '-fno-pie -no-pie' -pg; do
        # shellcheck disable=SC2086 # several flags
        mpi_build waits.c $flags
        mpi_profile 2 -- ./app none
        assert_calls 2 MPI_Barrier 1 0
    done
}

test_stand_ins_and_reloading_leave_the_real_mpi_recorded() {
    cat >module.c <<'END'
#ifdef STAND_IN
int MPI_Init(int *argc, char ***argv) { return 7; }
int MPI_Finalize(void) { return 1; }
#else
#include <mpi.h>
#endif
int solve(void) { return MPI_Init(0, 0) + MPI_Finalize(); }
END
    cat >host.c <<'END'
#include <dlfcn.h>
int main(void)
{
    dlclose(dlopen("./real.so", RTLD_NOW));
    int (*serial)(void) = dlsym(dlopen("./serial.so", RTLD_NOW), "solve");
    int (*real)(void) = dlsym(dlopen("./real.so", RTLD_NOW), "solve");
    int (*late)(void) = dlsym(dlopen("./late.so", RTLD_LAZY), "solve");
    return serial() != 8 || real() != 0 || late() != 8 || serial() != 8;
}
END
    MPI=mpich
    mpicc.mpich -shared -fPIC module.c -o real.so
    "$GCC" -shared -fPIC -DSTAND_IN module.c -o serial.so
    cp serial.so late.so
    "$GCC" host.c -ldl -o host
    mpi_profile 2 -- ./host
    assert_calls 2 MPI_Init 1 0
    assert_calls 2 MPI_Finalize 1 0
}

test_timing_calls_raises_no_floating_point_flag() {
    cat >flags.c <<'END'
#include <fenv.h>
#include <mpi.h>
#include <unistd.h>
int main(void)
{
    MPI_Init(0, 0);
    feclearexcept(FE_ALL_EXCEPT);
    for (int i = 0; i < 5000; i++)
        MPI_Send(0, 0, MPI_INT, MPI_PROC_NULL, i % 1000 || usleep(1000), MPI_COMM_WORLD);
    int raised = fetestexcept(FE_ALL_EXCEPT);
    return MPI_Finalize() + raised;
}
END
    MPI=mpich
    mpicc.mpich flags.c -lm -o app
    mpi_profile 1 -- ./app
    assert_calls 1 MPI_Send 5000 0
}
