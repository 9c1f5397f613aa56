# shellcheck shell=bash
# Whether inst-loops changes what GCC's vectorizer does to TSVC: the loops that it reports as
# vectorized, with the width of their vectors. The kernels are compiled as one file.

kernels=("$("$TOP/scripts/corpus")"/gcc/testsuite/gcc.dg/vect/tsvc/vect-tsvc-*.c)
{
    echo '#include "suite.h"'
    sed -s '1,/#include "tsvc.h"/d; /^int main/,$d' "${kernels[@]}"
} >tsvc.c

# verdicts OPTION...
verdicts() {
    with_plugin tsvc.c -O3 -march=x86-64-v3 -I "$TOP/bench/data/fix-tsvc" -S -o tsvc.s \
        -fplugin-arg-paradvise-quiet -fopt-info-vec-optimized=remarks "$@"
    grep 'loop vectorized' remarks | sort -u
    rm remarks
}

verdicts >plain
verdicts -fplugin-arg-paradvise-inst-loops >probed
echo "${#kernels[@]} kernels, $(grep -c '^paradvise_probe\.[0-9]*:' tsvc.s) loops with a probe," \
    "$(wc -l <plain) verdicts; inst-loops changed $(comm -3 plain probed | wc -l)"
diff plain probed || true
