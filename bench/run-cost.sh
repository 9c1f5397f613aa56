# shellcheck shell=bash
# What `paradvise run` costs computing programs that have records, and so have their loops counted
# and timed: wall time with the start-up and the report, once the machine has been measured.
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

# compare SOURCE FLAGS ARG...: the two take turns, so that a slow spell hits both alike.
compare() {
    local round plain watched
    with_plugin "$1" -O3 "$2" -g -fplugin-arg-paradvise-quiet -o program -lm
    for round in 1 2 3 4; do
        plain+=$(wall_seconds ./program "${@:3}")$'\n'
        watched+=$(wall_seconds "$PARADVISE" run -o "p$round" -- ./program "${@:3}")$'\n'
    done
    plain=$(sort -g <<<"${plain%$'\n'}" | sed -n 1p)
    printf '%-18s %-12s %6s s %8sx\n' "${1##*/}" "$2" "$plain" \
        "$(calc "$(sort -g <<<"${watched%$'\n'}" | sed -n 1p) / $plain" %.3f)"
}

compare "$DATA/speed/flat_profile.c" -fno-openmp 2000000
compare "$DATA/speed/mixed_loops.c" -fno-openmp 5
compare "$TOP/examples/healthy.c" -fopenmp 4
