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
    mpi_run "$2" "${tool[@]}" ./costs "$3" 2>/dev/null | sed -n "s/^cost /$1 $3$2 /p"
}

# The tools take turns, so that a noisy moment does not fall on one alone.
for _ in 1 2 3; do
    for tool in none paradvise traced eztrace; do
        cost $tool 1 call
        cost $tool 1 halo
        cost $tool 2 halo
    done
done >times.txt
awk '!(($1, $2) in least) || $3 < least[$1, $2] { least[$1, $2] = $3 }
    function slower(tool, test) { return 100 * (least[tool, test] / least["none", test] - 1) }
    END {
        printf "alone: %.0f ns a call; a step takes %.0f us on 1 rank, %.0f us on 2\n",
            least["none", "call1"], least["none", "halo1"], least["none", "halo2"]
        printf "%-10s %16s %18s %20s\n", "", "added to a call", "halo, 1 rank, CPU", "halo, 2 ranks, wall"
        count = split("paradvise traced eztrace", tools)
        for (i = 1; i <= count; i++)
            printf "%-10s %13.0f ns %+17.1f%% %+19.1f%%\n", tools[i],
                least[tools[i], "call1"] - least["none", "call1"], slower(tools[i], "halo1"), slower(tools[i], "halo2")
    }' times.txt
