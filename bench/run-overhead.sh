# shellcheck shell=bash
# What `paradvise run` costs, beside perf record and uftrace: wall time with the start-up and the
# report included, the program's memory, and the size of the profile.
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

build load -fopenmp
tools=(plain paradvise timer perf uftrace)

under() {
    case $1 in
    plain) "${@:2}" ;;
    paradvise) "$PARADVISE" run -o p -- "${@:2}" ;;
    timer) "$PARADVISE" run -o p --sampler=timer -- "${@:2}" ;;
    perf) perf record -q -N --no-bpf-event -F 499 --call-graph dwarf -o perf.data -- "${@:2}" ;;
    uftrace) uftrace record --force --no-event -d uftrace.data "${@:2}" ;;
    esac
}

# compare LABEL ARG...: the tools take turns, so that a slow spell of the machine hits them alike.
compare() {
    local round tool
    local -A least=()
    for round in 1 2 3; do
        for tool in "${tools[@]}"; do
            [[ $round == 1 || $tool != uftrace ]] || continue # it is slow, and fills the disk
            least[$tool]+="$(wall_seconds under "$tool" ./load "${@:2}" || echo failed)"$'\n'
        done
    done
    rm -rf uftrace.data* perf.data*
    local plain
    plain=$(sort -g <<<"${least[plain]%$'\n'}" | sed -n 1p)
    printf '%-38s %7s s' "$1" "$plain"
    for tool in "${tools[@]:1}"; do
        if [[ ${least[$tool]} == *failed* ]]; then
            printf ' %10s' -
        else
            printf ' %9sx' "$(calc "$(sort -g <<<"${least[$tool]%$'\n'}" | sed -n 1p) / $plain" %.3f)"
        fi
    done
    echo
}

# Finds the work between two locks that makes a round take 30 ns on this machine.
spacing=0
while ((spacing < 100)) &&
    (($(calc "$(least_of 2 wall_seconds ./load lock 1 3 "$spacing") / 3 * 1000" %.0f) < 30)); do
    spacing=$((spacing + 1))
done

printf '%-38s %9s' load plain
printf ' %10s' "${tools[@]:1}"
echo
compare "computing, 2 threads" compute 2 1000
compare "a lock every 30 ns, 2 threads' own" lock 2 20 "$spacing"
compare "a lock every 30 ns, shared by 2" shared 2 4 "$spacing"
compare "a critical section every 30 ns, shared by 2" critical 2 4 "$spacing"
compare "OpenMP regions of a few microseconds" regions 1 0.1

echo
for sampler in paradvise timer; do
    few=$(($(under "$sampler" ./load barriers 2 20 2>/dev/null) - $(./load barriers 2 20)))
    many=$(($(under "$sampler" ./load barriers 202 1.2 2>/dev/null) - $(./load barriers 202 1.2)))
    echo "memory added ($sampler): $few KB with 2 threads, and $(((many - few) / 200)) KB for each more"
done

for millions in 10 100; do
    under paradvise ./load lock 2 "$millions" "$spacing" >/dev/null 2>&1
    echo "profile of $millions million locks a thread: $(cat p/run-*/* | wc -c) bytes"
done
