# shellcheck shell=bash
# Merging simulated ranks into one report: each has a trace of 100 messages, a drifting clock, and
# receives before their sends.
printf '%6s %10s %10s %12s\n' ranks "CPU s" "peak MB" "us per rank"
for ranks in 1024 2048 4096; do
    "$TOOLS/simulate_ranks" p "$ranks" 100 300 40000
    /usr/bin/time -f '%U %S %M' -o cost "$PARADVISE" report --format=json -o report.json p
    assert_json report.json ".run.clocks | length == $ranks"
    awk -v ranks="$ranks" '{ printf "%6d %10.2f %10.0f %12.0f\n", ranks, $1 + $2, $3 / 1024, 1e6 * ($1 + $2) / ranks }' cost
    rm -r p
done
