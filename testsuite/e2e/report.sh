# shellcheck shell=bash
# The command line, the inputs of `paradvise report`, and its text, listing, XML and SARIF.

# with_record OBJECT: an object whose record is standard input.
with_record() {
    { cat && printf '\0'; } >section
    "$GCC" -xc -c -o "$1" - <<<''
    objcopy --add-section .paradvise=section "$1"
}

kernels() {
    cp "$DATA/report/kernels.c" .
    advise kernels.c -fPIC >/dev/null
}

# refuses TEXT ARG...: paradvise exits with 2 and says TEXT.
refuses() {
    assert_status 2 "$PARADVISE" "${@:2}"
    assert_has "$OUTPUT" "$1"
}

test_help_and_version() {
    local command
    [[ $("$PARADVISE" --version) =~ ^paradvise\ [0-9]+\.[0-9]+\.[0-9]+$ ]] || fail "no version"
    for command in report run build fix explain; do
        assert_has "$("$PARADVISE" --help)" "  $command "
        assert_has "$("$PARADVISE" "$command" --help)" "paradvise $command"
    done
}

test_bad_usage_is_named() {
    with_record a.o <"$DATA/record-format-1.xml"
    refuses "Usage"
    refuses "unknown command 'reprot'" reprot
    refuses "needs an object" report
    refuses "unknown option '--fromat=json'" report --fromat=json a.o
    refuses "'-o' needs a value" report a.o -o
    refuses "unknown format 'pdf'" report --format=pdf a.o
    refuses "no rule matches 'vex-*'" report '--rules=vex-*' a.o
    refuses "run --trace" report --format=perfetto a.o
    refuses "No space left" report -o /dev/full a.o
    refuses "also an input" report -o ./a.o a.o
    assert_status 0 "$PARADVISE" report a.o
    refuses "vec-dependence" explain depend
}

test_every_rule_has_its_page_and_test() {
    local file id heading
    for file in "$TOP"/rules/*/*-*.c; do
        id=$(basename "$file" .c)
        assert_has "$("$PARADVISE" explain)" "$id "
        assert_status 0 "$PARADVISE" explain "$id"
        for heading in "# $id" "## What it finds" "## Why it matters" "## Before and after" \
            "## Blind spots"; do
            assert_has "$OUTPUT" "$heading"$'\n'
        done
        [[ $(find "$TOP/testsuite" -name "$id.*") ]] || fail "$id has no test named after it"
    done
    for file in "$TOP"/docs/rules/*.md; do
        compgen -G "$TOP/rules/*/$(basename "$file" .md).c" >/dev/null || fail "$file has no rule"
    done
}

test_pending_findings_of_format_1_settle() {
    tr '\n' '\0' <"$DATA/record-format-1-lto.xml" | with_record a.o
    "$PARADVISE" report --all --rules='vec-*' --format=json -o r.json a.o
    assert_json r.json '[.findings[] | [.rule, .line]] ==
        [["vec-control-flow", 1], ["vec-other", 2], ["vec-trip-count", 3]]'
    assert_json r.json '.findings[1].message | endswith("\"relevant stmt not supported\"")'
}

test_record_of_format_1_opens() {
    with_record a.o <"$DATA/record-format-1.xml"
    "$PARADVISE" report --all --format=json -o r.json a.o
    assert_json r.json '[.findings[] | [.rule, .file, .line, .function, .status]] ==
        [["vec-dependence", "smooth.c", 14, "smooth", "static"],
         ["vec-call", "include/gain.h", 3, "gain", "static"]]'
    assert_json r.json '.findings[0] | (.notes[0].message | endswith("i < n")) and .assumes != []'
    assert_json r.json '.loops[] | select(.line == 6) |
        .vectorized and .vector_bytes == 32 and .parallel == "assuming" and .clauses == "private(x)"'
    assert_has "$("$PARADVISE" report a.o)" "1 more finding not shown"
    assert_silent vec-call "$PARADVISE" report --all --rules=-vec-call a.o
}

test_records_from_the_plugin_match_the_schema() {
    local source
    for source in "$DATA"/report/{threads.c,project/main.cpp,project/decay.f90}; do
        advise "$source" >/dev/null
        objcopy --dump-section .paradvise=section out.o
        tr -d '\0' <section | xmllint --noout --schema "$BUILD/share/paradvise/record.xsd" -
    done
}

test_every_kind_of_binary_gives_the_same_report() {
    local input gap="some loops stay undecided: <stdin> has no record: build it with the plugin"
    kernels
    "$GCC" -xc -fPIC -c -o plain.o - <<<'double lookup(int i) { return i; } int main(void) {}'
    mkdir lib
    ar rcs lib/libk.a plain.o out.o
    ar rcsT lib/thin.a plain.o out.o
    "$GCC" -shared -o libk.so out.o
    "$GCC" -s -Wl,--gc-sections -o program plain.o out.o
    "$PARADVISE" report --all out.o >wanted
    grep -q vec-dependence wanted
    for input in lib/libk.a lib/thin.a libk.so program; do
        "$PARADVISE" report --all "$input" | grep -vxF "$gap" | diff wanted -
    done
    "$PARADVISE" report --all out.o program libk.so | grep -vxF "$gap" | diff wanted -
}

test_bad_files_are_named() {
    local sample=$DATA/record-format-1.xml file size
    "$GCC" -xc -c -o plain.o - <<<''
    refuses "plain.o: no record; compile it with" report plain.o
    "$GCC" -xc -flto -c -o lto.o - <<<''
    refuses "-ffat-lto-objects" report lto.o
    refuses "absent.o: No such file" report absent.o
    refuses "not an object" report "$sample"
    mkfifo pipe
    refuses "not a regular file" report pipe

    with_record whole.o <"$sample"
    ar rcs whole.a whole.o plain.o
    for file in whole.o whole.a; do
        size=$(stat -c %s $file)
        for size in 20 100 $((size / 2)) $((size - $(stat -c %s plain.o) - 30)) $((size - 9)); do
            head -c "$size" $file >short
            refuses "cut short" report short
        done
    done
    head -n 5 "$sample" | with_record a.o
    refuses "damaged" report a.o
    sed 's/file="2"/file="3"/' "$sample" | with_record a.o
    refuses "bad 'file' in <finding>" report a.o
    sed 's/format="1"/format="3"/' "$sample" | with_record a.o
    refuses "newer format 3" report a.o
}

test_a_record_loads_no_entity() {
    echo private >secret
    with_record a.o <<EOF
<!DOCTYPE record [<!ENTITY e SYSTEM "$PWD/secret">]>
<record format="1"><finding rule="a-b" message="m" worthwhile="1">&e;</finding></record>
EOF
    refuses "no document type" report a.o
}

test_text_shows_the_best_ten() {
    local work
    {
        echo '<record format="1"><file path="a.c"/>'
        for work in {1..13}; do
            echo "<finding rule='a-b' file='1' line='$work' message='m' work='$work' speedup='2'" \
                "worthwhile='1' unknown='skipped'><later/></finding>"
        done
        echo '</record>'
    } | with_record a.o
    assert_status 0 "$PARADVISE" report a.o
    assert_equal "$(grep warning <<<"$OUTPUT" | cut -d: -f2 | xargs)" "13 12 11 10 9 8 7 6 5 4"
    assert_has "$OUTPUT" "3 more findings"
    assert_equal "$("$PARADVISE" report --all a.o | grep -c warning)" 13
}

test_colour_is_for_terminals_only() {
    with_record a.o <"$DATA/record-format-1.xml"
    export TERM=xterm NO_COLOR=
    assert_silent $'\e' "$PARADVISE" report a.o
    assert_has "$(script -qc "'$PARADVISE' report a.o" /dev/null)" $'\e['
    assert_lacks "$(NO_COLOR=1 script -qc "'$PARADVISE' report a.o" /dev/null)" $'\e'
}

test_listing_brackets_and_marks_loops() {
    kernels
    "$PARADVISE" report --all --format=listing out.o >listing
    grep -qE '^ +5 [SB][a-z]* +\+---< +for \(int row' listing
    grep -qE '^ +6 V32[a-z]* +\| \+-< +for \(int i' listing
    grep -qE '^ +7 +\| \+-> +out' listing
    grep -qE '^ +8 +\+---> +\}' listing
    assert_has "$(grep -A1 -E '^ +13 B ' listing)" "^ vec-dependence: "
    grep -q Legend listing

    advise "$DATA/report/project/decay.f90" >/dev/null
    "$PARADVISE" report --format=listing out.o >listing
    grep -qE '^ +7 +\+-> +end do' listing
}

test_saved_form_of_a_file_makes_no_difference() {
    local format
    kernels
    mkdir 'déjà vu'
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' kernels.c; } >'déjà vu/kernels.c'
    (cd 'déjà vu' && advise kernels.c -fPIC >/dev/null)
    for format in text listing json; do
        diff <("$PARADVISE" report --all --format=$format out.o) \
            <("$PARADVISE" report --all --format=$format 'déjà vu/out.o')
    done
}

test_stale_source_is_reported_and_not_shown() {
    local format state
    kernels
    sed -i '1i /* a new first line */' kernels.c
    for state in changed missing; do
        for format in text listing html json xml sarif; do
            assert_status 0 "$PARADVISE" report --all --format=$format out.o
            grep -qE "kernels.c.{1,14}$state|\"(has|is) $state" <<<"$OUTPUT" ||
                fail "$format lacks $state"
            assert_has "$OUTPUT" vec-dependence
            assert_lacks "$OUTPUT" "const float *restrict input"
            assert_lacks "$OUTPUT" "for (int i = 1; i < n; i++)"$'\n      |'
        done
        rm -f kernels.c
    done
}

test_a_moved_project_keeps_its_source() {
    mkdir before
    (cd before && kernels)
    mv before after
    assert_has "$(cd after && "$PARADVISE" report --format=listing out.o)" "void smooth("
}

test_odd_bytes_stay_text_in_every_format() {
    local name=$'<img src=x>&"\e[31m\xff.c' format
    sed $'13s|$| /* </script><!-- ]]> \e]0;x\a \xfe */|' "$DATA/report/kernels.c" >"$name"
    advise "$name" >/dev/null
    for format in text listing html json xml sarif; do
        "$PARADVISE" report --all --format=$format -o $format out.o
        iconv -f UTF-8 -t UTF-8 $format >/dev/null
        assert_lacks "$(<$format)" $'\e'
    done
    assert_has "$(<listing)" "</script><!-- ]]> ␛]0;x␇ �"
    assert_lacks "$(<html)" "<img"
    assert_equal "$(grep -c '</script>' html)" 2
    assert_json json '.findings[0].file == "<img src=x>&\"\u001b[31m\ufffd.c"'
    assert_equal "$(xmllint --xpath 'string(//finding/@file)' xml)" '<img src=x>&"␛[31m�.c'
    assert_json sarif '.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri ==
        "%3Cimg%20src%3Dx%3E%26%22%1B%5B31m%FF.c"'
}

test_a_long_report_is_the_same_on_one_cpu_and_on_all() {
    local format number cpu
    for number in 1 2 3; do
        printf 'void UNIT_%d(float *a, int n)\n{\n    for (int i = 1; i < n; i++) a[i] *= a[i - 1];\n}\n' \
            "$number"
    done >unit00.c
    advise unit00.c >/dev/null
    for number in {01..70}; do
        cp unit00.c "unit$number.c"
        LC_ALL=C sed "s/unit00/unit$number/g" out.o >"unit$number.o"
    done
    cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
    for format in json xml sarif html listing; do
        "$PARADVISE" report --rules=vec-dependence --format=$format -o all.$format unit*.o
        taskset -c "$cpu" "$PARADVISE" report --rules=vec-dependence --format=$format unit*.o | cmp - all.$format
    done
    assert_json all.json '[.findings, .loops] | all(map([.file, .line]) | length == 210 and . == unique)'
    assert_json all.sarif '[.runs[0].results[].partialFingerprints[]] | unique | length == 210'
    xmllint --noout --schema "$TOP/tool/format/report.xsd" all.xml
    assert_equal "$(xmllint --xpath 'count(//finding | //loop)' all.xml)" 420
    assert_equal "$(grep '^==== ' all.listing)" "$(printf '==== unit%s.c\n' {01..70})"
    "$GCC" -shared -Wl,-z,muldefs unit*.o -o units.so
    "$PARADVISE" report --rules=vec-dependence --format=json units.so | cmp - all.json
    sed -i 's/<loop /<<oop /' unit31.o unit32.o
    assert_status 2 "$PARADVISE" report unit*.o
    assert_has "$OUTPUT" "unit31.o: its record is damaged"
}

test_xml_is_valid_and_carries_what_json_does() {
    with_plugin "$DATA/report/threads.c" -O3 -g -pthread -w -o program
    "$PARADVISE" run --quiet -o profile -- ./program >/dev/null
    "$PARADVISE" report --all --format=xml -o r.xml profile
    "$PARADVISE" report --all --format=json -o r.json profile
    xmllint --noout --schema "$BUILD/share/paradvise/report.xsd" r.xml
    assert_equal "$(xmllint --xpath 'count(//@* | //text()[normalize-space()])' r.xml)" \
        "$(jq '[.. | scalars | values] | length' r.json)"
    assert_equal "$(xmllint --xpath 'count(/report/run/threads/thread)' r.xml)" 5
}

test_sarif_has_help_related_locations_and_stable_fingerprints() {
    kernels
    "$PARADVISE" report --all --format=sarif -o before.sarif out.o
    # shellcheck disable=SC2016 # the variable is jq's
    assert_json before.sarif '.version == "2.1.0" and (.runs[0] | .tool.driver.rules as $rules |
        .results[] | select(.ruleId == "vec-dependence") |
        .locations[0].physicalLocation.region.startLine == 13 and
        any(.relatedLocations[]; .physicalLocation.region.startLine == 14) and
        ($rules[.ruleIndex].help.markdown | startswith("# vec-dependence")))'
    sed -i '1i \\n\n' kernels.c
    advise kernels.c -fPIC >/dev/null
    "$PARADVISE" report --all --format=sarif -o after.sarif out.o
    local prints='[.runs[0].results[].partialFingerprints[]]'
    assert_json after.sarif "$prints | length > 1 and (unique | length) == length"
    assert_equal "$(jq "$prints" after.sarif)" "$(jq "$prints" before.sarif)"
}

test_perfetto_has_each_thread_and_its_waits() {
    "$GCC" "$DATA/report/threads.c" -O3 -g -pthread -o program
    "$PARADVISE" run --quiet --trace -o profile -- ./program >/dev/null
    "$PARADVISE" report --format=perfetto -o trace.json profile
    assert_json trace.json '[.traceEvents[] | select(.name == "thread_name")] | length == 5'
    assert_json trace.json 'any(.traceEvents[]; .ph == "X" and .cat == "join" and .args.line == 40)'
    # shellcheck disable=SC2016 # the variable is jq's
    assert_json trace.json '[.traceEvents[] | select(.ph == "X")] | group_by(.tid) |
        all(. as $spans | all(range(1; length); $spans[.].ts >= $spans[. - 1].ts + $spans[. - 1].dur))'
}
