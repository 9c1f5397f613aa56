# shellcheck shell=bash
# Starts MPI and OpenSHMEM programs on this machine, over shared memory and loopback only. $MPI is
# openmpi or mpich.
MPI=openmpi
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 UCX_TLS=sm,self UCX_LOG_LEVEL=error
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_memory=^patcher OMPI_MCA_osc=^ucx
export OMPI_MCA_btl_vader_single_copy_mechanism=none HYDRA_IFACE=lo OMPI_MCA_orte_tmpdir_base=$PWD
export OMPI_CC=$GCC OMPI_FC=$GFORTRAN MPICH_CC=$GCC

# mpi_build FILE ARG...: compiles a file of data/ranks to ./app.
mpi_build() {
    local compiler=mpicc
    [[ $1 == *.c ]] || compiler=mpifort
    "$compiler.$MPI" -O2 -g -w -fopenmp "$DATA/ranks/$1" "${@:2}" -o app
}

# mpi_run RANKS COMMAND...
mpi_run() { timeout 120 "mpirun.$MPI" -np "$@"; }

# mpi_profile RANKS [--trace] -- COMMAND...: a launcher for each rank. Leaves p and report.json.
mpi_profile() {
    mpi_run "$1" "$PARADVISE" run -o p --quiet "${@:2}" >output
    report_profile
}

report_profile() { "$PARADVISE" report --format=json -o report.json p; }

# marked FILE TEXT: the number of the line of that file of data/ranks whose comment is TEXT.
marked() { grep -nE "(/\* $2 \*/|! $2$)" "$DATA/ranks/$1" | cut -d: -f1; }

# assert_calls RANKS NAME COUNT BYTES: on every rank.
assert_calls() {
    assert_equal "$2 $(jq -c --arg name "$2" \
        '[.run.calls[] | select(.name == $name) | [.count, .bytes]] | [length] + unique' report.json)" \
        "$2 [$1,[$3,$4]]"
}

# assert_found RULE FILTER: there is one such finding, and the filter is true of it.
assert_found() {
    jq -c "[.findings[] | select(.rule == \"$1\")]" report.json >found.json
    assert_json found.json "length == 1 and (.[0] | $2)"
}

assert_no_mpi_finding() { assert_json report.json 'all(.findings[]; .rule | startswith("mpi-") | not)'; }
