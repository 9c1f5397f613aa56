# shellcheck shell=bash
# The plugin over GCC's feature tests and over real code: crashes, changed objects, budget stops, and
# the findings of each rule. EVERY=N takes every Nth feature test, REPEAT=1 also compiles each file a
# second time to compare the output, and KEEP=FOLDER keeps the reports, to diff after a change.

tree=$("$TOP/scripts/corpus")
tests=$tree/gcc/testsuite
vector=(-O3 -march=x86-64-v3)

# group NAME FLAG... <FILES
group() {
    mkdir -p "$1"
    sort | xargs -d '\n' -P "$(nproc)" -I{} "$TOP/bench/corpus-file" "$PWD" "$1" {} "${@:2}" >"$1.log"
    "$PARADVISE" report --all --format=json -o "$1.json" "$1"/*.o
    awk -v name="$1" '{ count[$1]++ } $1 != "compiled" && $1 != "rejected" { trouble = trouble "\n    " $0 }
        END {
            printf "%-14s %8d %8d %7d %7d %7d %6d%s\n", name, count["compiled"], count["rejected"], count["crash"],
                count["changed-status"] + count["changed-code"], count["varies"], count["budget"], trouble
        }' "$1.log"
}

feature_tests() {
    find "$@" -maxdepth 1 -regextype egrep -regex '.*\.(c|cc|C|f|f90|F90|f95|f03)' | sort |
        awk -v every="${EVERY:-1}" 'NR % every == 0'
}

# libiberty and libgfortran need the config.h of their own configure.
configure() {
    mkdir "$1-config"
    (cd "$1-config" && CC=$GCC FC=$GFORTRAN "$tree/$1/configure" --disable-multilib >log 2>&1)
}

printf '%-14s %8s %8s %7s %7s %7s %6s\n' "" compiled rejected crashed changed varied budget
if [[ ${PART:-features} == features ]]; then
    feature_tests "$tests"/gcc.dg/vect | group gcc-vect "${vector[@]}"
    feature_tests "$tests"/gcc.dg/{graphite,autopar} | group gcc-loops -O2
    feature_tests "$tests"/{g++.dg,gfortran.dg}/vect | group other-vect "${vector[@]}"
    feature_tests "$tests"/c-c++-common/gomp | group gomp -O2 -fopenmp -foffload=disable
    feature_tests "$tree"/libgomp/testsuite/libgomp.{c,c++,c-c++-common,fortran} |
        group libgomp -O1 -fopenmp -foffload=disable
fi
if [[ ${PART:-real} == real ]]; then
    printf '%s\n' "$tree"/zlib/*.c | group zlib -O2 -DHAVE_UNISTD_H
    configure libiberty
    printf '%s\n' "$tree"/libiberty/*.c |
        group libiberty -O2 -DHAVE_CONFIG_H -D_GNU_SOURCE -I"$PWD/libiberty-config" -I"$tree/include"
    configure libgfortran
    make -s -C libgfortran-config kinds.h kinds.inc c99_protos.inc fpu-target.h >/dev/null
    printf '%s\n' "$tree"/libgfortran/{generated/*_r8.c,intrinsics/*.c} |
        group libgfortran "${vector[@]}" -DHAVE_CONFIG_H \
        -I"$PWD/libgfortran-config" -I"$tree/libgfortran" -iquote"$tree/gcc" -I"$tree/gcc/config" -I"$tree/libgcc"
    # As a user's own copy: advice is not given on installed headers.
    cp -r /usr/include/stb headers
    for part in image image_write image_resize truetype dxt perlin vorbis hexwave rect_pack sprintf; do
        printf '#define STB_%s_IMPLEMENTATION\n#include <string.h>\n#include "headers/stb_%s.h"\n' \
            "${part^^}" "$part" >"stb_$part.c"
    done
    printf '%s\n' "$PWD"/stb_*.c | group stb "${vector[@]}"
    cp -r /usr/include/CImg.h /usr/include/eigen3/Eigen headers
    printf '%s\n' "$TOP"/bench/data/{eigen,cimg}_*.cpp | group templates "${vector[@]}" -I"$PWD/headers"
fi

jq -rs '[.[].findings[]] as $findings
    | ([$findings[] | select(.rule | startswith("vec-")) | [.file, .line, .column]] | unique | length) as $scalar
    | ($findings | group_by(.rule)[] | "\(length)\t\(.[0].rule)"),
      ([.[].loops[].parallel] | group_by(.)[] | "\(length)\tloops with parallel \(.[0])"),
      "vec-other: \([$findings[] | select(.rule == "vec-other")] | length) of \($scalar) scalar innermost loops"' ./*.json
[[ -z ${KEEP-} ]] || { mkdir -p "$KEEP" && cp -r ./* "$KEEP"; }
if grep -qE '^(crash|changed|varies)' ./*.log; then
    fail "the plugin crashed, changed a build or varied"
fi
