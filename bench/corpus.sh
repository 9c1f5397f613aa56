# shellcheck shell=bash
# The plugin over GCC's feature tests and over real code: crashes, changed objects, budget stops, and
# the findings of each rule. EVERY=N takes every Nth feature test, REPEAT=1 also compiles each file a
# second time to compare the output, and KEEP=FOLDER keeps the reports, to read.

# shellcheck source=bench/corpus-groups
. "$TOP/bench/corpus-groups"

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

printf '%-14s %8s %8s %7s %7s %7s %6s\n' "" compiled rejected crashed changed varied budget
[[ ${PART:-features} != features ]] || corpus_features
[[ ${PART:-real} != real ]] || corpus_real

jq -rs '[.[].findings[]] as $findings
    | ([$findings[] | select(.rule | startswith("vec-")) | [.file, .line, .column]] | unique | length) as $scalar
    | ($findings | group_by(.rule)[] | "\(length)\t\(.[0].rule)"),
      ([.[].loops[].parallel] | group_by(.)[] | "\(length)\tloops with parallel \(.[0])"),
      "vec-other: \([$findings[] | select(.rule == "vec-other")] | length) of \($scalar) scalar innermost loops"' ./*.json
[[ -z ${KEEP-} ]] || { mkdir -p "$KEEP" && cp -r ./* "$KEEP"; }
if grep -qE '^(crash|changed|varies)' ./*.log; then
    fail "the plugin crashed, changed a build or varied"
fi
