# shellcheck shell=bash
# What the plugin adds to a compile, in CPU time with children and in peak memory, beside GCC's own
# remarks. Each file is compiled every way at once on one CPU, so that changes in the machine's speed,
# which can exceed what is measured, meet all the ways alike.

# shellcheck source=testsuite/shapes.sh
. "$TOP/testsuite/shapes.sh"

tree=$("$TOP/scripts/corpus")
rounds=${ROUNDS:-1}
cpu=$(taskset -cp $$ | sed 's/.*[ ,-]//')
ways=(plain paradvise opt-info opt-record)

flags_for() {
    case $1 in
    paradvise) echo "-fplugin=$PLUGIN" ;;
    opt-info) echo -fopt-info-vec-all=remarks ;;
    opt-record) echo -fsave-optimization-record ;;
    *) echo -w ;;
    esac
}

# measure LABEL FLAGS FILE...
measure() {
    local flags file way round
    read -ra flags <<<"$2"
    for file in "${@:3}"; do
        for ((round = 0; round < rounds; round++)); do
            for way in "${ways[@]}"; do
                echo "$way $(cpu_seconds taskset -c "$cpu" /usr/bin/time -o "$way.peak" -f %M \
                    "$(compiler_for "$file")" "${flags[@]}" "$(flags_for "$way")" -c "$file" -o "$way.o") $(<"$way.peak")" &
            done
            wait
        done
    done | awk -v label="$1" -v rounds="$rounds" '
        { total[$1] += $2 / rounds }
        $3 > peak[$1] { peak[$1] = $3 }
        END {
            printf "%-22s %7.2f s", label, total["plain"]
            split("paradvise opt-info opt-record", way, " ")
            for (i = 1; i <= 3; i++)
                printf "  %+6.1f%% %+5.1f%%", 100 * (total[way[i]] / total["plain"] - 1),
                    100 * (peak[way[i]] / peak["plain"] - 1)
            print ""
        }'
}

# loops FUNCTIONS LOOPS: that many functions, each with that many loops.
loops() {
    local f k
    for ((f = 0; f < $1; f++)); do
        echo "void f$f(float *a, const float *b, int n) {"
        for ((k = 0; k < $2; k++)); do
            echo "for (int i = 1; i < n; i++) a[i] = a[i - 1] * b[i + $((f * $2 + k))];"
        done
        echo "}"
    done
}

printf '%-22s %9s  %14s  %14s  %14s\n' "time, memory added" "${ways[@]}"
measure "zlib -O2" "-O2 -DHAVE_UNISTD_H" "$tree"/zlib/*.c
measure "Eigen program -O2" "-O2 -I/usr/include/eigen3" "$TOP/bench/data/eigen_solver.cpp"
# A project's own copy of a library is analysed like the rest of its code.
cp -r /usr/include/eigen3 .
measure "with Eigen's copy -O2" "-O2 -Ieigen3" "$TOP/bench/data/eigen_solver.cpp"
# Every eighth kernel: each file repeats the same large header.
mapfile -t kernels < <(printf '%s\n' "$tree"/gcc/testsuite/gcc.dg/vect/tsvc/*.c | awk 'NR % 8 == 0')
measure "TSVC -O3" "-O3 -march=x86-64-v3" "${kernels[@]}"
for shape in "50 1" "500 1" "1 20" "1 200"; do
    read -r functions each <<<"$shape"
    loops "$functions" "$each" >generated.c
    measure "$functions x $each loops -O3" -O3 generated.c
done
for shape in "chain_of_calls "{25,50} "callers_of_a_helper 1000"{," loop"} "deep_nests "{"10 18","40 8"}; do
    $shape >generated.c
    measure "${shape%%_*} ${shape#* } -O2" -O2 generated.c
done
