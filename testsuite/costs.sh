# shellcheck shell=bash
# Runs of the programs in data/costs, each of which spends nearly all of its CPU time on one cause.
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

# build_costly FILE [FLAG...]: as ./program, with the flags on its first line.
build_costly() {
    local flags
    read -ra flags <<<"$(sed -n '1s/.* flags: \([^|]*\).*/\1/p' "$DATA/costs/$1")"
    with_plugin "$DATA/costs/$1" "${flags[@]}" -g -fplugin-arg-paradvise-quiet -o program "${@:2}" -lm
}

# On one CPU, so that neither the load nor the size of the machine decides between it and threads.
record_costly() {
    taskset -c "$(first_cpus 1)" "$PARADVISE" run --quiet -o p ./program "$@" >/dev/null
    "$PARADVISE" report --all --format=json -o r.json p
}

# marked_cause_ranks_first FILE: a rule that its mark "top:" names, within four lines of the mark.
marked_cause_ranks_first() {
    local line rules
    read -r line rules < <(grep -n 'top: ' "$DATA/costs/$1" | sed 's/:.*top://')
    build_costly "$1"
    record_costly "${@:2}"
    assert_json r.json ".findings[0] | (.rule | test(\"^($rules)$\")) and (.line - $line | fabs) <= 4"
}
