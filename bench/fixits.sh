# shellcheck shell=bash
# Every fix-it that the plugin prints for the corpus is applied, and the result is compiled with and
# without OpenMP or OpenACC. Loops of any size get their directives here. EVERY=N takes every Nth
# feature test, and ONLY="GROUP..." only those groups.

# shellcheck source=bench/corpus-groups
. "$TOP/bench/corpus-groups"

# group NAME FLAG... <FILES. Files without a loop, and tests of errors, are left out.
group() {
    if [[ ${ONLY-} && " $ONLY " != *" $1 "* ]]; then
        cat >/dev/null
        return
    fi
    { xargs -r -d '\n' grep -liE '\bfor *\(|^[ 0-9a-z_:]*\bdo\b.*=|_IMPLEMENTATION' || true; } |
        { xargs -r -d '\n' grep -L dg-error || true; } |
        xargs -r -d '\n' -P "$(nproc)" -I{} "$TOP/bench/fixits-file" {} "${@:2}" >"$1.log"
    awk -v name="$1" '$1 == "applied" { applied[$2] += $3 } { count[$1]++ }
        $1 == "broken" { trouble = trouble "\n    " $0 }
        END {
            printf "%-14s %8d %8d %8d %6d %6d %7d %6d %6d%s\n", name, count["compiled"], count["rejected"],
                applied["parallel"], applied["simd"], applied["target"], applied["openacc"],
                applied["thread"], count["broken"], trouble
        }' "$1.log"
}

printf '%-14s %8s %8s %8s %6s %6s %7s %6s %6s\n' "" compiled rejected parallel simd target openacc thread broken
corpus_features
feature_tests "$tests"/gfortran.dg | group gfortran -O2
feature_tests "$tests"/{gcc.dg,g++.dg,gfortran.dg}/gomp | group more-gomp -O2 -fopenmp
corpus_real
! grep -q '^broken' ./*.log || fail "a fix-it does not compile"
