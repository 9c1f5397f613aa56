# shellcheck shell=bash
# Whether probes change what GCC's vectorizer does to TSVC: the loops that it reports as vectorized,
# with the width of their vectors, for each kernel.

kernels=("$("$TOP/scripts/corpus")"/gcc/testsuite/gcc.dg/vect/tsvc/vect-tsvc-*.c)

# verdicts FILE OPTION...: for the kernel alone, without the header that all share.
verdicts() {
    with_plugin "$1" -O3 -march=x86-64-v3 -S -o /dev/null -fplugin-arg-paradvise-quiet \
        -fopt-info-vec-optimized "${@:2}" 2>&1 | grep -E "^$1:.*loop vectorized|internal compiler" | sort -u
}

changed=() vectorized=0
for kernel in "${kernels[@]}"; do
    verdicts "$kernel" >plain &
    verdicts "$kernel" -fplugin-arg-paradvise-inst-loops >probed
    wait
    [[ ! -s plain ]] || vectorized=$((vectorized + 1))
    cmp -s plain probed || changed+=("$(basename "$kernel" .c)")
done || true
echo "${#kernels[@]} kernels, $vectorized of them vectorized; inst-loops changed ${#changed[@]} ${changed[*]}"
