# shellcheck shell=bash
# `paradvise fix --unsafe` on all of TSVC as one file, beside plain GCC, -ffast-math and Clang: which
# kernels are vectorized, how much faster they run, and whether whole arrays agree on random data.

flags=(-O3 -march=x86-64-v3 -fopenmp-simd -I "$TOP/bench/data/fix-tsvc" -I .)
kernels=("$("$TOP/scripts/corpus")"/gcc/testsuite/gcc.dg/vect/tsvc/vect-tsvc-*.c)

echo '#include "suite.h"' >plain.c
for file in "${kernels[@]}"; do
    name=${file##*-}
    echo "// kernel ${name%.c}"
    sed '1,/#include "tsvc.h"/d; /^int main/,$d' "$file"
done >>plain.c
sed -n 's/run(&\([a-z0-9]*\), "[^"]*"/run(\&\1, "\1"/p' "${kernels[@]}" >calls.def
sed 's/.*run(&\([a-z0-9]*\),.*/real_t \1(struct args_t *);/' calls.def >kernels.def

cp plain.c fixed.c
compile_s=$(least_of 2 cpu_seconds "$GCC" "${flags[@]}" -c plain.c)
# shellcheck disable=SC2317 # cpu_seconds calls it
fix_all() { "$PARADVISE" fix --apply --unsafe --rules='vec-*' fixed.c -- "${flags[@]}" 2>summary; }
fix_s=$(cpu_seconds fix_all)
tail -n 1 summary

# build NAME SOURCE COMPILER FLAGS...: makes the program, and lists the kernels in which the compiler
# itself reports a vectorized loop. Loops that only set a kernel up do not count.
build() {
    "${@:3}" "${flags[@]}" -c "$2" -o "$1.o" 2>"$1.remarks"
    "$GCC" "$1.o" driver.o -lm -o "$1"
    awk -F: 'FNR == NR { if (/loop vectorized|remark: vectorized loop/) hit[$2]; next }
        sub(/^\/\/ kernel /, "") { kernel = $0; setting_up = 0 }
        /initialise_arrays/ { setting_up = 1 }
        /for \(int nl/ { setting_up = 0 }
        FNR in hit && !setting_up { print kernel }' "$1.remarks" "$2" | sort -u >"$1.vectorized"
}

"$GCC" -O2 "${flags[@]:3}" -c "$TOP/bench/data/fix-tsvc/driver.c"
build plain plain.c "$GCC" -fopt-info-vec
build fixed fixed.c "$GCC" -fopt-info-vec
build fast-math plain.c "$GCC" -fopt-info-vec -ffast-math
build clang plain.c clang -Rpass=loop-vectorize -fno-caret-diagnostics
variants=(plain fixed fast-math clang)
for _ in 1 2 3 4 5; do
    for variant in "${variants[@]}"; do "./$variant" reference >>"$variant.times"; done
done

awk -v variants="${variants[*]}" '
    { split(FILENAME, part, "."); v = part[1] }
    part[2] == "vectorized" { vector[v, $1] = 1; next }
    $2 == "inf" { $2 = 1 } # its loop never runs
    v == "plain" && !((v, $1) in least) { names[++count] = $1 }
    !((v, $1) in least) || $2 < least[v, $1] { least[v, $1] = $2 }
    { apart[v, $1] = $3 == "inf" ? 1e9 : $3 }
    END {
        columns = split(variants, variant, " ")
        printf "Speed-up of the kernels that plain GCC leaves scalar; * marks a vectorized one\n"
        printf "%-8s %9s %10s %9s  %s\n", "kernel", "fixed", "fast-math", "clang", "fixed differs by"
        for (k = 1; k <= count; k++) {
            name = names[k]
            line = sprintf("%-8s", name)
            for (c = 1; c <= columns; c++) {
                v = variant[c]
                gain = least["plain", name] / least[v, name]
                vectorized[v] += vector[v, name]
                lost[v] += vector["plain", name] && !vector[v, name]
                faster[v] += gain >= 1.5 && vector[v, name] && (v != "fixed" || !vector["plain", name])
                slower[v] += gain < 0.8 && vector[v, name] && !vector["plain", name]
                inexact[v] += apart[v, name] > 0
                wrong[v] += apart[v, name] > 1e-4
                if (c > 1) line = line sprintf(" %8.2f%s", gain, vector[v, name] ? "*" : " ")
            }
            if (!vector["plain", name] || apart["fixed", name]) print line, apart["fixed", name]
        }
        printf "\n%-10s %10s %5s %12s %12s %8s %12s\n", "of " count, "vectorized", "lost", "1.5x faster",
            "0.8x slower", "inexact", "off by 1e-4"
        for (c = 1; c <= columns; c++) {
            v = variant[c]
            printf "%-10s %10d %5d %12d %12d %8d %12d\n", v, vectorized[v], lost[v], faster[v],
                slower[v], inexact[v], wrong[v]
        }
    }' {plain,fixed,fast-math,clang}.{vectorized,times}
echo "fixing took $fix_s s of CPU, $(calc "$fix_s / $compile_s" %.1f) times one plain compile ($compile_s s)"
