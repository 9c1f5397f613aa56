# shellcheck shell=bash
# Whether the right advice ranks first. Each example with a planted bottleneck is profiled, and then timed
# as it is and with the advice followed (-DFIXED). All of it runs on two CPUs.
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

taskset -cp "$(first_cpus 2)" "$BASHPID" >/dev/null
printf '%-14s %-20s %6s %9s %9s %6s\n' example "first finding" right predicted measured error
right=0
for example in "${PLANTED[@]}"; do
    build_example "$example" slow
    build_example "$example" fixed -DFIXED
    record ./slow 2 >/dev/null
    read -r rule predicted < <(jq -r '.findings[0] | "\(.rule) \(.gain)"' r.json)
    verdict=no
    if planted_ranks_first "$example"; then
        verdict=yes
        right=$((right + 1))
    fi
    measured=$(calc "$(least_of 3 wall_seconds ./slow 2) / $(least_of 3 wall_seconds ./fixed 2)")
    error=$(calc "100 * sqrt(($predicted / $measured - 1) ^ 2)" %.0f)
    echo "$error" >>errors
    printf '%-14s %-20s %6s %8.2fx %8.2fx %5d%%\n' "$example" "$rule" "$verdict" "$predicted" \
        "$measured" "$error"
done
median=$(sort -n errors | awk '{ e[NR] = $1 } END { print (e[int((NR + 1) / 2)] + e[int(NR / 2) + 1]) / 2 }')
echo "the planted bottleneck ranks first in $right of ${#PLANTED[@]}; the median error is $median%"

build_example healthy.c healthy
record ./healthy 2 >/dev/null
echo "the largest gain for a healthy program: $(jq '[1, .findings[].gain] | max' r.json)"
