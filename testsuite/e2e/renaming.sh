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
    (($# > 0)) || fail "the sample is empty"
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

# cases_named PATTERN EVERY: a sample that a new case does not shift. The cases of source forms rest
# on columns and blanks, which other names would disturb.
cases_named() {
    local file sum
    for file in "$TOP"/testsuite/cases/{build,gpu,par,share,thread,vec}/$1; do
        sum=$(cksum <<<"${file##*/}")
        [[ ! -f $file ]] || ((${sum%% *} % ${EVERY:-$2})) || echo "$file"
    done
}

test_renaming_changes_no_advice_in_c() {
    mapfile -t files < <(cases_named '*.c' 4)
    assert_names_decide_nothing "${files[@]}"
}

test_renaming_changes_no_advice_in_cpp() {
    mapfile -t files < <(cases_named '*.cpp' 8)
    assert_names_decide_nothing "${files[@]}"
}

test_renaming_changes_no_advice_in_fortran() {
    mapfile -t files < <(cases_named '*.f*' 2)
    assert_names_decide_nothing "${files[@]}"
}
