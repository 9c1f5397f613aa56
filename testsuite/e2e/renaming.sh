# shellcheck shell=bash
# Advice does not depend on how the user spelled a name. Each case is compiled as it is, with
# meaningless names, and with loaded ones. Only a sample takes part unless EVERY=1.

# advice_on FILE FLAG...: the rule and line of each finding, which of them are shown by default, and
# the verdicts on each loop.
advice_on() {
    advise "$@" >log || fail "$(<log)"
    "$PARADVISE" report --all --format=json -o all.json out.o
    "$PARADVISE" report --format=json -o shown.json out.o
    jq -r '(.findings[] | "\(input_filename) \(.line) \(.rule)"),
        (.loops[] | "\(.line) \(.parallel) \(.fate)")' all.json shown.json | sort -u
}

assert_names_decide_nothing() {
    local file copy flags style
    for file; do
        copy=${file##*/}
        read -ra flags <<<"$(sed -n 's/.*flags: \([^;]*\);.*/\1/p' "$file") -w -I${file%/*}"
        [[ $file == *.c* ]] || flags+=(-ffree-line-length-none -ffixed-line-length-none)
        cp "$file" "$copy"
        advice_on "$copy" "${flags[@]}" >wanted
        for style in plain loaded; do
            "$TOP/testsuite/rename-identifiers" $style "$file" "${CASE_FLAGS[@]}" "${flags[@]}" >"$copy"
            ! cmp -s "$file" "$copy" || fail "nothing was renamed in $file"
            advice_on "$copy" "${flags[@]}" >got
            diff wanted got || echo "$file differs with $style names" | tee -a differences
        done
    done
    [[ ! -f differences ]] || fail "$(<differences)"
}

# cases_named PATTERN EVERY
cases_named() {
    find "$TOP/testsuite/cases" -name "$1" | sort | awk -v every="${EVERY:-$2}" 'NR % every == 0'
}

test_renaming_changes_no_advice_in_c() {
    mapfile -t files < <(cases_named '*.c' 3)
    assert_names_decide_nothing "${files[@]}"
}

test_renaming_changes_no_advice_in_cpp() {
    mapfile -t files < <(cases_named '*.cpp' 12)
    assert_names_decide_nothing "${files[@]}"
}

test_renaming_changes_no_advice_in_fortran() {
    mapfile -t files < <(cases_named '*.f*' 2)
    assert_names_decide_nothing "${files[@]}"
}
