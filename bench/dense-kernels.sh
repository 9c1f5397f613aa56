# shellcheck shell=bash
# The dense kernels on one thread after `tune --unsafe`, beside GCC, Graphite and Clang with Polly.
flags=(-O3 -march=native)
cp "$DATA"/kernels/{algebra.c,kernels.h} "$TOP/bench/data/dense.c" .

# measure NAME COMPILER FLAG...: the better of two CPU times for each kernel, in NAME.txt.
measure() {
    "${@:2}" "${flags[@]}" algebra.c dense.c -o "$1" -lm
    { "./$1" && "./$1"; } | awk '$1 == "time" && (!($2 in best) || $3 < best[$2]) { best[$2] = $3 }
        END { for (name in best) print name, best[name] }' | sort >"$1.txt"
    rm "$1"
}

measure gcc "$GCC"
measure graphite "$GCC" -floop-nest-optimize
measure polly clang -mllvm -polly
taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" "$PARADVISE" tune --apply --unsafe --budget=70 \
    --rules='mem-*,op-*,vec-*' --ignore='^time' --tolerance=1e-6 --run=./tuned \
    --build="$GCC ${flags[*]} -fopenmp-simd algebra.c dense.c -o tuned -lm" >tune.log 2>&1
measure tuned "$GCC" -fopenmp-simd

join gcc.txt graphite.txt | join - polly.txt | join - tuned.txt | awk '
    BEGIN { printf "%-18s %8s %8s %8s %8s %12s\n", "seconds", "gcc", "graphite", "polly", "tune", "best / tune" }
    { best = $2 < $3 ? $2 : $3; best = $4 < best ? $4 : best; sum += log(best / $5)
      printf "%-18s %8.3f %8.3f %8.3f %8.3f %12.2f\n", $1, $2, $3, $4, $5, best / $5 }
    END { printf "%-18s %48.2f\n", "geometric mean", exp(sum / NR) }'
