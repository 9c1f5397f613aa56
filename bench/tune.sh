# shellcheck shell=bash
# Eight serial applications of several files, each built with -O2: the speed-up from
# `paradvise tune --unsafe`, beside GCC's own parallelizers and a model-made tuning of each.
# APPS chooses some, and BUDGET is tune's for each. A "!" marks results that differ.

threads=$(nproc)
autopar="-O3 -march=native -ftree-parallelize-loops=$threads"
graphite="$autopar -floop-nest-optimize -floop-parallelize-all"
tools="CC='$GCC' CXX='$GXX' FC='$GFORTRAN'"
versions=(autopar graphite tune model)

# make_version APP NAME FLAGS [DIFF]
make_version() {
    cp -r "$TOP/bench/data/tune/$1" "$1.$2"
    [[ ! -s ${4-} ]] || patch -s -d "$1.$2" -p1 <"$4"
    eval "make -s -j$threads -C $1.$2 $tools {C,CXX,F}FLAGS='-O2 $3'" >/dev/null 2>&1
}

# Times are printed with two decimals at most, and results with more or none.
results() { tr -s ' ' '\n' <"$1" | grep -E '^-?[0-9]+(\.[0-9]{3,}([eE].*)?)?$'; }

agree() {
    paste <(results "$1") <(results "$2") |
        awk 'NF != 2 || ($1 - $2) ^ 2 > 1e-12 * $1 ^ 2 { wrong = 1 } END { exit wrong || !NR }'
}

# run_version APP NAME: appends its time to a file.
run_version() {
    local TIMEFORMAT=%3R settings=()
    [[ $2 != tune ]] ||
        mapfile -t settings < <(jq -r '.environment | to_entries[] | "\(.key)=\(.value)"' "$1.json")
    { time env "${settings[@]}" "$1.$2/app" >"$1.$2.out"; } 2>>"$1.$2.times"
}

best() { sort -g "$1" | sed -n 1p; }

printf '%-10s %7s %9s %9s %9s %9s %7s %7s\n' '' '-O2, s' "${versions[@]}" 'took, s' builds
for app in ${APPS:-$(basename -s .diff "$TOP"/bench/data/tune/*.diff)}; do
    model=$TOP/bench/data/tune/$app.diff
    make_version "$app" serial ''
    start=$SECONDS
    (cd "$app.serial" && "$PARADVISE" tune --unsafe --tolerance=1e-6 --budget="${BUDGET:-150}" \
        --build="make -j$threads $tools" --run=./app -o "../$app.json") >"$app.diff" 2>"$app.log" ||
        fail "$app: $(cat "$app.log")"
    took=$((SECONDS - start))
    [[ ! ${VERBOSE-} ]] || cat "$app.log" >&2
    make_version "$app" tune "$(jq -r '.flags | join(" ")' "$app.json")" "$app.diff"
    make_version "$app" model "$(sed -n 's/^flags: //p' "$model")" "$model"
    make_version "$app" autopar "$autopar"
    make_version "$app" graphite "$graphite"
    for _ in 1 2 3; do
        for version in serial "${versions[@]}"; do run_version "$app" "$version"; done
    done
    printf '%-10s %7.2f' "$app" "$(best "$app.serial.times")"
    for version in "${versions[@]}"; do
        gain=$(calc "$(best "$app.serial.times") / $(best "$app.$version.times")")
        echo "$gain" >>"$version.gains"
        printf ' %9s' "$(agree "$app.serial.out" "$app.$version.out" || echo '!')$gain"
    done
    printf ' %7d %7d%s\n' "$took" "$(jq .builds "$app.json")" \
        "$(jq -r 'if .busy then "  (the machine was busy)" else "" end' "$app.json")"
done

mean() { awk '{ sum += log($1) } END { printf "%.2f", exp(sum / NR) }' "$1.gains"; }
printf '%-18s' 'geometric mean'
for version in "${versions[@]}"; do printf ' %9s' "$(mean "$version")"; done
printf '\ntune reaches %s%% of the model-made speed-up\n' \
    "$(calc "100 * $(mean tune) / $(mean model)" %.0f)"
