# shellcheck shell=bash
# What each share-* rule's cure gains on its example: the least of five runs, before and after.

printf '%-20s %9s %9s %7s %9s\n' rule 'before s' 'after s' gain 'CPU gain'
for example in "$TOP"/examples/share/share-*.c; do
    rule=$(basename "$example" .c)
    assert_has "$(advise "$example")" "[paradvise:$rule]"
    "$GCC" -O2 -pthread "$example" -o before
    "$GCC" -O2 -pthread -DCURED "$example" -o after
    before=$(least_of 5 wall_seconds ./before)
    after=$(least_of 5 wall_seconds ./after)
    printf '%-20s %9s %9s %7s %9s\n' "$rule" "$before" "$after" "$(calc "$before / $after" %.1fx)" \
        "$(calc "$(least_of 3 cpu_seconds ./before) / $(least_of 3 cpu_seconds ./after)" %.1fx)"
done
echo "4 threads on $(nproc) CPUs"
