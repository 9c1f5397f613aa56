# shellcheck shell=bash
# Debian's hpcc and a Coarray Fortran program check their own results while they are recorded.
# shellcheck source=testsuite/ranks.sh
. "$TOP/testsuite/ranks.sh"

summarize() {
    report_profile
    assert_json report.json '.run.complete'
    jq -r '.run.calls | group_by(.name) | map({name: .[0].name, count: (map(.count) | add),
        seconds: (map(.total_s) | add)}) | sort_by(-.seconds)[:4][] |
        "    \(.name): \(.count) calls, \(.seconds * 1000 | round) ms"' report.json
    jq -r '.findings[:4][] | "    \(.function): \(.message) [\(.rule)]"' report.json
}

sed -E 's/^[0-9]+( +Ns)/300\1/; s/^[0-9]+( +Ps)/1\1/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
mpi_run 2 "$PARADVISE" run -o p --quiet -- hpcc
grep -qx Success=1 hpccoutf.txt || fail "hpcc failed its checks"
echo "hpcc passed its checks"
summarize

caf.openmpi -O2 -g "$TOP/examples/mpi/heat.f90" -o heat
mpi_run 2 "$PARADVISE" run -o p --quiet -- ./heat | grep conserved
summarize
