# shellcheck shell=bash
# TSVC at -O3: does the loop table agree with -fopt-info-vec, and is the first-ranked cause one that
# tsvc-causes.tsv accepts? The accepted causes are model-labelled.

suite=$("$TOP/scripts/corpus")/gcc/testsuite/gcc.dg/vect/tsvc
loops=0 disagreements=0
for source in "$suite"/vect-tsvc-*.c; do
    kernel=$(basename "$source" .c)
    kernel=${kernel#vect-tsvc-}
    with_plugin "$source" -O3 -march=x86-64-v3 -w -fplugin-arg-paradvise-quiet \
        -fopt-info-vec-optimized="$kernel.gcc" -c -o "$kernel.o"
    "$PARADVISE" report --all --format=json -o "$kernel.json" "$kernel.o"
    { grep -F "$source:" "$kernel.gcc" || true; } | awk -F: '/loop vectorized/ { print $2 }' | sort -u >by-gcc
    jq -r --arg file "$source" '.loops[] | select(.file == $file and .vectorized) | .line' \
        "$kernel.json" | sort -u >by-us
    loops=$((loops + $(jq --arg file "$source" '[.loops[] | select(.file == $file)] | length' "$kernel.json")))
    for line in $(comm -3 by-gcc by-us); do
        echo "$kernel: the verdicts differ at line $line"
        disagreements=$((disagreements + 1))
    done
done

kernels=0 accepted=0
while IFS=$'\t' read -r kernel rules _; do
    [[ -f $kernel.json ]] || continue
    first=$(jq -r --arg kernel "$kernel" \
        'first(.findings[] | select(.function == $kernel and (.rule | startswith("vec-"))) | .rule)' "$kernel.json")
    kernels=$((kernels + 1))
    if [[ "|$rules|" == *"|$first|"* ]]; then
        accepted=$((accepted + 1))
    else
        echo "$kernel: ${first:-nothing}, where $rules is accepted"
    fi
done <"$TOP/bench/tsvc-causes.tsv"

echo "loop table against -fopt-info-vec: $disagreements of $loops loops differ"
echo "first-ranked cause accepted: $accepted of $kernels scalar kernels"
