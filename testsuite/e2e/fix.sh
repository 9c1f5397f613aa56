# shellcheck shell=bash
# `paradvise fix` as a command: what it writes, what it refuses, and its trial runs.

# shellcheck source=testsuite/fix_lib.sh
. "$TOP/testsuite/fix_lib.sh"

test_prints_a_diff_and_writes_nothing() {
    write_kernel "my loop.c"
    cp "my loop.c" original
    "$PARADVISE" fix "my loop.c" -- "${FLAGS[@]}" -MD -o stray.o >changes 2>summary
    assert_equal "$(ls -A)" $'changes\nmy loop.c\noriginal\nsummary'
    cmp "my loop.c" original
    assert_has "$(cat summary)" "my loop.c:5: proved: reorder the statements [paradvise:vec-dependence]"
    patch -s -p1 <changes
    assert_has "$(cat "my loop.c")" \
        $'\t{\n\t\tb[i] += a[i + 1]; // the old value\n\t\t/* échelle */\n\t\ta[i] *= c[i];\n\t}\n}'
}

test_apply_keeps_mode_link_and_line_ends_and_is_done_once() {
    write_kernel unix.c
    sed 's/$/\r/' unix.c >dos.c
    chmod 640 dos.c
    ln -s dos.c link.c
    assert_status 0 "$PARADVISE" fix --apply unix.c link.c dos.c -- "${FLAGS[@]}"
    assert_has "$OUTPUT" "2 patches proved and applied"
    [[ -L link.c ]] || fail "the link was replaced"
    assert_equal "$(stat -c %a dos.c)" 640
    sed 's/$/\r/' unix.c | cmp - dos.c
    assert_status 0 "$PARADVISE" fix --apply --unsafe dos.c -- "${FLAGS[@]}"
    assert_equal "$OUTPUT" "0 patches proved and applied"
}

test_takes_flags_from_the_database() {
    mkdir -p src/include build
    write_kernel src/kernel.c
    sed -i '1i #include "near.h"\n#include <far.h>' src/kernel.c
    touch src/near.h src/include/far.h
    jq -n --arg gcc "$GCC" --arg here "$PWD/build" '[{directory: $here, file: "../src/kernel.c",
        command: "\($gcc) -O3 -I ../src/include -MF k.d -MD -o k.o -c ../src/kernel.c"}]' \
        >build/compile_commands.json
    assert_status 0 "$PARADVISE" fix -p build src/kernel.c
    assert_has "$OUTPUT" "+++ b/src/kernel.c"
    assert_equal "$(ls build)" compile_commands.json
    assert_has "$(cd build && "$PARADVISE" fix ../src/kernel.c 2>&1)" "1 patch proved"
    write_kernel other.c
    assert_status 2 "$PARADVISE" fix -p build other.c
    assert_has "$OUTPUT" "has no command for it"
    echo '[{' >build/compile_commands.json
    assert_status 2 "$PARADVISE" fix -p build other.c
    assert_has "$OUTPUT" "cannot read build/compile_commands.json"
}

test_refuses_bad_usage() {
    write_kernel k.c
    touch k.h
    printf 'int a;\0' >binary.c
    local case
    for case in "-- -O3|needs a source file" "k.c|either '-p DIR' or '-- FLAGS'" \
        "--run=true k.c --|go together" "--rules=vex-* k.c --|vex-*" "--fast k.c --|unknown option" \
        "--timeout=soon k.c --|number of seconds" "gone.c --|No such file" "k.h --|headers are not" \
        "binary.c --|not text" ". --|not a regular file" "--profile=k.c k.c --|not a profile" \
        "--writable=gone k.c --|that exists"; do
        read -ra words <<<"${case%|*}"
        assert_status 2 "$PARADVISE" fix "${words[@]}"
        assert_has "$OUTPUT" "${case#*|}"
    done
}

test_a_broken_file_is_left_and_the_others_are_fixed() {
    write_kernel good.c
    write_kernel broken.c
    echo 'int oops(' >>broken.c
    cp broken.c original
    assert_status 2 "$PARADVISE" fix --apply broken.c good.c -- "${FLAGS[@]}"
    assert_has "$OUTPUT" "broken.c is left untouched: it does not compile: broken.c:"
    assert_has "$OUTPUT" "good.c:5: proved"
    cmp broken.c original
}

test_a_trial_keeps_what_is_faster_and_works_in_a_copy() {
    write_kernel k.c
    assert_status 0 "$PARADVISE" fix --apply --build='touch built' --run="$SLOW_UNTIL_PATCHED" k.c \
        -- "${FLAGS[@]}"
    assert_has "$OUTPUT" "times as fast, with the same output"
    assert_equal "$(ls -A)" k.c
}

test_a_trial_drops_what_is_slower_or_different() {
    write_kernel k.c
    cp k.c original
    local case
    for case in "cat k.c|the program's output changes" "cmp k.c original|exited with status 1" \
        "cmp -s k.c original || sleep 0.3|not measurably faster"; do
        assert_status 0 "$PARADVISE" fix --apply --build=true --run="${case%|*}" k.c -- "${FLAGS[@]}"
        assert_has "$OUTPUT" "k.c:5: dropped: reorder the statements: "
        assert_has "$OUTPUT" "${case##*|}"
        cmp k.c original
    done
}

test_reports_commands_that_are_bad_from_the_start() {
    write_kernel k.c
    local case
    for case in "echo no input >&2; exit 3|the run command exited with status 3: no input" \
        "date +%N|output varies" "sleep 100|did not finish within 1 s" 'kill -SEGV $$|was killed'; do
        assert_status 2 "$PARADVISE" fix --timeout=1 --build=true --run="${case%|*}" k.c -- -O3
        assert_has "$OUTPUT" "before any patch, "
        assert_has "$OUTPUT" "${case#*|}"
    done
    assert_status 2 "$PARADVISE" fix --build=false --run=true k.c -- -O3
    assert_has "$OUTPUT" "the build command exited with status 1"
}

test_a_file_that_changes_meanwhile_is_left() {
    mkdir project
    cd project || return
    write_kernel k.c
    ln k.c ../same
    assert_status 2 "$PARADVISE" fix --apply --build="echo '// new' >>'${PWD%/*}/same'" \
        --run="$SLOW_UNTIL_PATCHED" k.c -- "${FLAGS[@]}"
    assert_has "$OUTPUT" "k.c is left untouched: it changed while"
    assert_has "$(sed -n 7p k.c)" chelle
    assert_equal "$(ls -A)" k.c
}

test_an_interrupt_leaves_no_scratch_folder() {
    mkdir project temporary
    cd project || return
    write_kernel k.c
    # shellcheck disable=SC2016 # the build command's shell expands it
    TMPDIR=$PWD/../temporary assert_status 143 "$PARADVISE" fix --build='kill $PPID; sleep 100' \
        --run=true k.c -- -O3
    assert_equal "$(ls -A ../temporary)" ""
}

test_an_interrupt_leaves_no_file_of_the_compiler() {
    mkdir temporary
    write_kernel k.c
    # shellcheck disable=SC2016 # the wrapper's shell expands it
    printf '#!/bin/sh\nread -r _ _ _ fix _ </proc/$PPID/stat\nkill $fix; sleep 100\n' >stop
    chmod +x stop
    TMPDIR=$PWD/temporary assert_status 143 "$PARADVISE" fix k.c -- -O3 -wrapper ./stop
    assert_equal "$(ls -A temporary)" ""
}

# database_with COMPILER ARGUMENT...: compile_commands.json, with that command for k.c.
database_with() {
    printf '%s\n' "$@" -c k.c | jq -Rn --arg here "$PWD" \
        '[{directory: $here, file: "k.c", arguments: [inputs]}]' >compile_commands.json
}

test_reads_response_files_and_options_with_a_separate_value() {
    mkdir near far elsewhere
    echo 'typedef float real;' >near/real.h
    echo 'typedef int count;' >far/count.h
    cat >k.c <<'EOF'
#include <count.h>
#include <real.h>
real total(const real *x, count n)
{
    real sum = 0;
    for (count i = 0; i < n; i++)
        sum += x[i];
    return sum;
}
void shift(real *restrict a, real *restrict b, count n)
{
    for (count i = 0; i < n; i++) {
        a[i] += 1;
        b[i] += a[i + 1];
    }
}
EOF
    printf -- '-O3 "-I" near\r\n@inner @empty\r\n' >outer
    echo '-z now -fopenmp -o k.o' >inner
    touch empty
    database_with "$GCC" @outer --include-directory far
    cd elsewhere || return
    assert_status 0 "$PARADVISE" fix --unsafe --rules='vec-*' -p .. ../k.c
    assert_has "$OUTPUT" "2 patches proved"
}

test_sees_the_headers_that_mpicc_adds() {
    command -v mpicc >/dev/null || skip "no mpicc"
    write_kernel k.c
    sed -i 's/int n/MPI_Count n/; s/int i/MPI_Count i/; 1i #include <mpi.h>' k.c
    database_with mpicc -O3
    OMPI_CC=$GCC MPICH_CC=$GCC assert_status 0 "$PARADVISE" fix k.c
    assert_has "$OUTPUT" "k.c:6: proved"
}

test_a_diff_for_files_outside_the_current_folder_applies() {
    mkdir -p top/build top/src
    write_kernel top/src/near.c
    write_kernel top/src/whole.c
    (cd top/build && "$PARADVISE" fix ../src/near.c "${PWD%/*}/src/whole.c" -- -O3) >changes 2>summary
    assert_has "$(cat summary)" "apply the diff in $(realpath top)"
    patch -s -p1 -d top <changes
    assert_equal "$(sed -sn 7p top/src/*.c | grep -c 'old value')" 2
}

test_a_profile_puts_the_hot_file_first() {
    mkdir cold hot
    local name
    for name in cold hot; do
        write_kernel $name/k.c
        sed -i "s/kernel/$name/" $name/k.c
        (cd $name && with_plugin k.c -O3 -g -w -fcommon -c)
    done
    echo 'void hot(int); int main(void) { for (int i = 0; i < 300000; i++) hot(998); }' >main.c
    "$GCC" main.c cold/k.o hot/k.o -o program
    "$PARADVISE" run --quiet -o profile -- ./program
    assert_status 0 "$PARADVISE" fix --profile=profile cold/k.c hot/k.c -- -O3
    assert_equal "$(grep '^+++' <<<"$OUTPUT")" $'+++ b/hot/k.c\n+++ b/cold/k.c'
}

# shellcheck disable=SC2016 # the run command's shell expands it
test_a_printed_time_needs_no_option_but_the_result_beside_it_counts() {
    write_kernel k.c
    local line='echo "energy 1.5 after $(date +%N)$(sed -n 7p k.c | grep -q chelle || echo ,000) ns"'
    assert_status 0 "$PARADVISE" fix --build=true --run="$SLOW_UNTIL_PATCHED; $line" k.c -- "${FLAGS[@]}"
    assert_has "$OUTPUT" "energy 1.5 after * ns"
    assert_has "$OUTPUT" "k.c:5: proved"
    line='echo "energy $(sed -n 7p k.c | wc -c) after $(date +%N) ns"'
    assert_status 0 "$PARADVISE" fix --build=true --run="$line" k.c -- "${FLAGS[@]}"
    assert_has "$OUTPUT" "the program's output changes: 'energy"
}

test_results_are_judged_by_ignore_tolerance_or_check() {
    write_kernel k.c
    cp k.c original
    local run="$SLOW_UNTIL_PATCHED; cmp -s k.c original && echo 'sum  1.0000D+03' || echo 'sum 999.99'"
    local case
    for case in "--tolerance=1e-4|proved" "--tolerance=1e-6|dropped" "--ignore=^su.|proved" \
        "--ignore=^same|dropped" "--check=grep -q sum|proved" "--check=grep -q D+03|dropped"; do
        assert_status 0 "$PARADVISE" fix "${case%|*}" --build=true --run="$run" k.c -- "${FLAGS[@]}"
        assert_has "$OUTPUT" "k.c:5: ${case#*|}"
    done
    assert_status 2 "$PARADVISE" fix --check=false --build=true --run=true k.c -- -O3
    assert_has "$OUTPUT" "before any patch, the check command exited with status 1"
}

test_keeps_a_reduction_in_a_program_that_prints_its_time() {
    cp "$DATA/tune/prints_its_time.c" p.c
    assert_status 0 "$PARADVISE" fix --unsafe --ignore=time --tolerance=1e-9 --rules='vec-*' \
        --build="$GCC -O3 -fopenmp-simd p.c -o p" --run='./p; grep -q "omp simd" p.c || sleep 1' \
        p.c -- -O3 -fopenmp-simd
    assert_has "$OUTPUT" "p.c:9: proved: add '#pragma omp simd reduction(+:s)'"
}

test_a_profile_and_a_database_name_the_files_and_all_small_loops() {
    (($(nproc) > 1)) || skip "threads gain nothing on one CPU"
    cp "$DATA/speed/flat_profile.c" flat.c
    write_kernel cold.c
    "$PARADVISE" build -- "$GCC" -O2 -g -fopenmp flat.c cold.c -o flat 2>/dev/null
    "$PARADVISE" run --quiet -- ./flat 1600000 >/dev/null
    assert_status 0 "$PARADVISE" fix --apply --rules='par-*,vec-*' --profile=paradvise.profile
    assert_equal "$(grep -c 'pragma omp parallel for' flat.c)" 20
    assert_lacks "$OUTPUT" cold.c
}

test_threads_keep_the_vectors_of_the_loop_inside() {
    cp "$DATA/tune/directive_loses_simd.f90" faces.f90
    assert_status 0 "$PARADVISE" fix --apply faces.f90 -- -O3 -fopenmp
    assert_equal "$(grep -o 'omp [a-z]*' faces.f90 | xargs)" "omp parallel omp simd"
}

test_rewrites_beside_a_local_container() {
    cp "$DATA/tune/local_vector.cpp" .
    assert_status 0 "$PARADVISE" fix --unsafe local_vector.cpp -- -O3 -fopenmp-simd
    assert_has "$OUTPUT" "local_vector.cpp:8: proved"
}

test_says_why_a_finding_gets_no_patch() {
    printf 'float x[9999];\nfloat sum(int n)\n{\n    float s = 0; %s\n    return s;\n}\n' \
        'for (int i = 0; i < n; i++) s += x[i];' >shared.c
    printf '%s\n' '      SUBROUTINE TOTAL(X, N, S)' '      REAL X(N)' '      T = 0' \
        '    5 DO 10 I = 1, N' '        T = T + X(I)' '   10 CONTINUE' '      S = T' '      END' >label.f
    assert_status 0 "$PARADVISE" fix --unsafe shared.c label.f -- -O3 -fopenmp-simd
    assert_has "$OUTPUT" "shared.c:4: "
    assert_has "$OUTPUT" "label.f:4: "
}

test_a_database_serves_a_folder_whose_name_is_not_utf8() {
    mkdir $'donn\351es'
    cd $'donn\351es' || return
    write_kernel $'\351.c'
    "$PARADVISE" build -- "$GCC" "${FLAGS[@]}" -c "$PWD/"$'\351.c' 2>/dev/null
    assert_json compile_commands.json 'length == 1'
    assert_status 0 "$PARADVISE" report compile_commands.json
    assert_status 0 "$PARADVISE" fix $'\351.c'
    assert_has "$OUTPUT" "1 patch proved"
}

test_rewrites_in_a_template_with_one_instance() {
    cp "$DATA/tune/templates.cpp" t.cpp
    assert_status 0 "$PARADVISE" fix --rules='vec-*' t.cpp -- -O3
    assert_has "$OUTPUT" "0 patches proved"
    assert_status 0 "$PARADVISE" fix --apply --unsafe --rules='vec-*' t.cpp -- -O3
    assert_has "$OUTPUT" "t.cpp:10: proved: reorder the statements (unsafe: Assumes that the template"
    assert_has "$OUTPUT" "used only as 'Pair<float, 999>::step(int)'"
    assert_has "$OUTPUT" "t.cpp:20: proved"
    assert_has "$OUTPUT" "t.cpp:28: left alone: it is in a template that has more instances"
    "$GXX" -O3 t.cpp -o after
    "$GXX" -O3 "$DATA/tune/templates.cpp" -o before
    assert_equal "$(./after)" "$(./before)"
}
