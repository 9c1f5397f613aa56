# shellcheck shell=bash
# The outermost parallel loops of the kernels that paradvise finds, beside GCC's own parallelizer.
# shellcheck source=testsuite/parallel.sh
. "$TOP/testsuite/parallel.sh"

# parallelized_lines SOURCE FLAG...
parallelized_lines() {
    "$(compiler_for "$1")" -O2 -ftree-parallelize-loops=4 -fopt-info-loop-optimized -c -o out.o \
        "$@" 2>&1 | awk -F: '/parallelizing (outer|inner) loop/ { print $2 }' | sort -un
}

among_outermost() { grep -cxFf outermost.txt || true; }

row='%-14s %9s %9s %24s %18s\n'
# shellcheck disable=SC2059 # the format is the one above
{
    printf "$row" file outermost paradvise -ftree-parallelize-loops 'and -ffast-math'
    for source in "${KERNELS[@]}"; do
        outermost_lines "$source" >outermost.txt
        printf "$row" "${source##*/}" "$(wc -l <outermost.txt)" \
            "$(advised_lines "$source" -O2 | among_outermost)" \
            "$(parallelized_lines "$source" | among_outermost)" \
            "$(parallelized_lines "$source" -ffast-math | among_outermost)"
    done | tee rows.txt
    awk -v row="$row" '{ for (i = 2; i <= 5; i++) sum[i] += $i }
        END { printf row, "all", sum[2], sum[3], sum[4], sum[5] }' rows.txt
}
