# shellcheck shell=bash
# What recording adds to an MPI call and to a halo exchange, beside EZTrace, which logs every call.
# shellcheck source=testsuite/ranks.sh
. "$TOP/testsuite/ranks.sh"
mpicc.openmpi -O2 -g "$TOP/bench/data/mpi_costs.c" -o costs

# cost TOOL RANKS MODE
cost() {
    local tool=()
    case $1 in
    paradvise) tool=("$PARADVISE" run -o p --quiet --) ;;
    traced) tool=("$PARADVISE" run -o p --quiet --trace --) ;;
    eztrace) tool=(eztrace -t openmpi) ;;
    esac
    rm -rf costs_trace
    mpi_run "$2" "${tool[@]}" ./costs "$3" 2>/dev/null | sed -n "s/^cost /$1 $3 /p"
}

# The tools take turns, so that a noisy moment does not fall on one alone.
for _ in 1 2 3; do
    for tool in none paradvise traced eztrace; do
        cost $tool 1 call
        cost $tool 2 halo
    done
done >times.txt
awk '!(($1, $2) in least) || $3 < least[$1, $2] { least[$1, $2] = $3 }
    END {
        printf "alone: %.0f ns a call, %.1f us a step\n", least["none", "call"], least["none", "halo"]
        printf "%-10s %16s %14s\n", "", "added to a call", "halo exchange"
        for (i = 1; i <= split("paradvise traced eztrace", tools); i++)
            printf "%-10s %13.0f ns %+13.1f%%\n", tools[i], least[tools[i], "call"] - least["none", "call"],
                100 * (least[tools[i], "halo"] / least["none", "halo"] - 1)
    }' times.txt
