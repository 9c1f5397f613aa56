# shellcheck shell=bash
# Predicted against measured gain. Each program of bench/data/gain is profiled, its first advice is
# followed to the letter, and both versions are timed. Those in held-back/ must never be used to
# tune the model; SETS=tuning leaves them out. KEEP=FOLDER keeps the programs and their profiles.
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

unset PARADVISE_MACHINE
export XDG_CACHE_HOME=$PWD/cache
[[ ! ${KEEP-} ]] || { mkdir -p "$KEEP" && cd "$KEEP"; } || exit
taskset -cp "$(first_cpus 2)" "$BASHPID" >/dev/null

# The first finding if it promises a gain, or else the advice that the run withheld.
chosen='(.findings[0] | select(.gain >= 1.03)) // first(.findings[] | select(.futile and
    any(.notes[].message; test("^put |compile with|another order"))))'

# follow SOURCE FLAG...: builds ./cured as the notes of the finding in finding.json say. Status 2
# means that they ask for a rewrite.
follow() {
    local notes directive flags patched cured=cured.${1##*.}
    notes=$(jq -r '.notes[].message' finding.json)
    directive=$(sed -nE "s/^(put|allow another order with) '([^']*)'.*/\2/p" <<<"$notes" | head -1)
    mapfile -t flags < <(grep -oP '(compile|link|build) with \K-[fO][a-z0-9=-]+' <<<"$notes")
    [[ $directive || ${flags[*]} ]] || return 2
    sed 's|"../gain.h"|"gain.h"|' "$1" >"$cured"
    cp "${1%/*}/../gain.h" .
    [[ $(jq -r .file finding.json) == *gain.h ]] && patched=gain.h || patched=$cured
    [[ ! $directive ]] || sed -i "$(jq .line finding.json)i $directive" "$patched"
    "$(compiler_for "$1")" "$cured" "${@:2}" "${flags[@]}" -o cured -lm
}

# measure SOURCE: prints a row. The versions take turns, so that a slow spell hits both alike.
measure() (
    local name=${1##*/} kind flags round rule predicted before after
    mkdir -p "${name%.*}" && cd "${name%.*}" || exit
    read -r kind flags < <(sed -nE '1s/.*kind: ([a-z]*) \| flags: (.*)/\1 \2/p' "$1")
    read -ra flags <<<"$flags"
    with_plugin "$1" "${flags[@]}" -g -fplugin-arg-paradvise-quiet -o slow -lm
    record ./slow >/dev/null
    jq "$chosen" r.json >finding.json
    [[ -s finding.json ]] || { echo "${name%.*} $kind none 1 1" && return; }
    read -r rule predicted < <(jq -r '"\(.rule) \(.gain)"' finding.json)
    follow "$1" "${flags[@]}" || { (($? == 2)) && echo "${name%.*} $kind by-hand 1 1" && return; }
    for ((round = 0; round < ${ROUNDS:-3}; round++)); do
        before+=$(wall_seconds ./slow)$'\n'
        after+=$(wall_seconds ./cured)$'\n'
    done
    echo "${name%.*} $kind $rule $predicted $(calc "$(least_in "$before") / $(least_in "$after")")"
)

least_in() { grep . <<<"$1" | sort -g | sed -n 1p; }

# summarize TITLE <ROWS
summarize() {
    awk '$4 > 1 { print 100 * sqrt(($4 / $5 - 1) ^ 2), ($4 > 1.1 && $5 < 1), ($2 ~ /memory|often/) }' |
        sort -g | awk -v title="$1" '{ error[NR] = $1; near += $1 <= 30; losses += $2; hard += $3 }
        END { printf "%s: %d programs with advice, %d of them bound by memory or entered often; ", title, NR, hard
              printf "median error %.0f%%; %d within 30%%; %d promised above 1.1 that lose\n",
                  (error[int((NR + 1) / 2)] + error[int(NR / 2) + 1]) / 2, near, losses }'
}

for set in ${SETS:-tuning held-back}; do
    printf '\n%-20s %-8s %-21s %9s %9s %6s\n' "$set" kind "first advice" predicted measured error
    for source in "$TOP/bench/data/gain/$set"/*; do
        measure "$source"
    done | tee "$set.rows" | awk '{ printf "%-20s %-8s %-21s %8.2fx %8.2fx %s\n", $1, $2, $3, $4, $5,
        ($4 > 1 ? sprintf("%5.0f%%", 100 * ($4 / $5 - 1)) : $3 ~ /^(none|by-hand)$/ ? "" : "withheld") }'
    summarize "$set" <"$set.rows"
done
cat ./*.rows | summarize all
