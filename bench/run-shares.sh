# shellcheck shell=bash
# Each loop's share of the CPU time, against what perf finds on its lines in the very same run.
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

# compare SOURCE TIMES ARG...: runs it that often. Only innermost loops are compared, whose own
# lines have all their time. A sample in the kernel counts for the line that caused it.
compare() {
    with_plugin "$1" -O3 -g -fplugin-arg-paradvise-quiet -o program -lm
    seq "$2" | sed "c ./program ${*:3}" >runs.sh
    perf record -q -N --no-bpf-event -e cpu-clock -F 1500 -g -o perf.data -- \
        "$PARADVISE" run --quiet -o p -- sh runs.sh >/dev/null
    perf script -i perf.data --comms program -F ip,srcline --no-inline 2>/dev/null |
        awk -v RS= -v file="${1##*/}" '{ all++ }
            match($0, file ":[0-9]+") { on[substr($0, RSTART + length(file) + 1) + 0]++ }
            END { for (line in on) print line, on[line] / all }' >lines
    "$PARADVISE" report --format=json p |
        jq -r '.loops[] | select(.share > 0.02 and .own_s == .run_s) | "\(.line) \(.last_line) \(.share)"' |
        awk -v name="${1##*/}" 'NR == FNR { perf[$1] = $2; next }
            { sum = 0; for (line = $1; line <= $2; line++) sum += perf[line]
              gap = 100 * sqrt((sum - $3) ^ 2); most = gap > most ? gap : most; loops++ }
            END { printf "%-22s %2d loops; the largest difference is %.1f points\n", name, loops, most }' lines -
}

compare "$DATA/speed/flat_profile.c" 1 2000000
compare "$DATA/speed/mixed_loops.c" 1 10
compare "$DATA/speed/gather_sum.f90" 3
compare "$TOP/bench/data/gain/tuning/produce_then_scan.c" 12
