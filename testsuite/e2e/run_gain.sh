# shellcheck shell=bash
# shellcheck disable=SC2016 # the variables in single quotes are those of jq
# What a run learns of loops, and the gains that follow. They rest on counts, on CPU time and on the
# machine in testsuite/data, so a busy computer does not change them.
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

# profile FILE FLAG...: builds testsuite/data/speed/FILE, runs it, and reports for two CPUs: the
# default findings in d.json and d.txt, and all in r.json.
profile() {
    local source=$1
    [[ -f $source ]] || cp "$DATA/speed/$1" .
    with_plugin "$source" -O3 -g -fplugin-arg-paradvise-quiet "${@:2}" -o program -lm
    "$PARADVISE" run --quiet -o p ${SAMPLER:+--sampler=$SAMPLER} ./program >/dev/null
    "$PARADVISE" report --cpus=2 --format=json --all -o r.json p
    "$PARADVISE" report --cpus=2 --format=json -o d.json p
    "$PARADVISE" report --cpus=2 -o d.txt p
}

# loop_marked TEXT: a filter for the loop of mixed_loops.c with that comment.
loop_marked() { echo ".loops[] | select(.line == $(grep -nF "/* $1 */" mixed_loops.c | cut -d: -f1))"; }

# promises_nothing RULE: the rule has a hot finding, which has no gain and is no warning.
promises_nothing() {
    assert_json r.json "[.findings[] | select(.rule == \"$1\" and .status == \"confirmed\")] |
        length > 0 and all(.gain == 1 and .futile)"
    assert_json d.json "all(.findings[]; .rule != \"$1\" or .status == \"cold\")"
}

test_loops_have_shares_counts_and_limits() {
    for SAMPLER in $(samplers); do
        profile mixed_loops.c
        assert_json r.json "$(loop_marked steps) | .share > 0.9 and .own_s < 0.05 * .run_s"
        assert_json r.json "$(loop_marked memory) | .trips > 14e6 and .trips < 18e6 and
            .iteration_bytes == 8 and .limit == \"memory\""
        assert_json r.json "$(loop_marked compute) | .trips > 1700 and .trips < 2300 and
            .entries > 17000 and .entries < 23000 and .limit == \"compute\""
        assert_json r.json "$(loop_marked latency) | .trips > 42000 and .trips < 58000 and
            .entries > 850 and .entries < 1150 and .limit == \"latency\""
    done
    assert_has "$(<d.txt)" "nothing to gain here, because each iteration waits for a load"
    "$PARADVISE" report --format=xml p | xmllint --noout --schema "$TOP/tool/format/report.xsd" -
}

test_breakpoints_time_a_loop_that_nothing_counts() {
    [[ $(samplers) == *perf* ]] || skip "it needs perf events"
    cat >x.c <<'END'
__attribute__((noipa)) double bend(double x, int n) { for (int i = 0; i < n; i++) x = 1 / (x + 1); return x; }
__attribute__((noipa)) int goes_on(void) { static int calls; return calls++ < 1000; }
int main(void) { double x = 1; while (goes_on()) x = bend(x, 80000); return x > 1; }
END
    profile x.c
    jq -e 'any(.loops[]; .entry_s)' p/run-*/0.part.json >/dev/null || skip "it needs breakpoints"
    assert_json r.json '.loops[0] | .entries > 600 and .entries < 1500'
}

test_many_small_gains_make_a_plan() {
    profile flat_profile.c
    assert_json d.json '.findings as $all | .plan | .gain > 1.6 and .gain < 2 and
        (.findings | length >= 16 and all($all[.].rule == "par-loop" and $all[.].gain < 1.15))'
    assert_has "$(<d.txt)" "changes should make it 1."
    "$PARADVISE" report --format=json --rules='vec-*' -o v.json p
    assert_json v.json '.plan == {"gain": 1, "findings": []}'
}

test_gains_are_predicted_for_other_cpus() {
    profile flat_profile.c
    "$PARADVISE" report --cpus=1 --format=json -o 1.json p
    "$PARADVISE" report --cpus=8 --format=json -o 8.json p
    assert_json 1.json '.plan.gain < 1.01'
    assert_json 8.json '.plan.gain > 2.5 and .plan.gain < 8 and .run.predicted_cpus == 8 and
        any(.run.notes[]; contains("for 8 CPUs"))'
    assert_status 2 "$PARADVISE" report --cpus=0 p
    assert_status 2 "$PARADVISE" report --cpus=4 program
    assert_has "$OUTPUT" "needs a profile"
}

test_a_short_loop_that_is_entered_often_gets_no_team() {
    profile short_loop_entered_often.c -fopenmp
    assert_json r.json '[.findings[] | select(.rule == "par-loop" and .line == 11)] |
        length == 1 and .[0].gain == 1'
    assert_json d.json 'all(.findings[]; .gain < 1.03)'
}

test_rows_come_before_a_sum_over_a_gather() {
    profile gather_sum.f90 -fopenmp -march=x86-64-v3
    assert_json d.json '.findings[0] | .rule == "par-loop" and .line == 25'
}

test_a_flag_has_the_gain_of_all_its_directives() {
    profile ignored_directive_is_hot.c
    assert_json d.json '.findings[0] | .rule == "build-openmp-off" and .status == "confirmed" and
        .gain > 1.6'
    assert_json r.json 'all(.findings[]; .line != 13 or .gain == 1)'
}

test_a_flag_that_several_units_need_is_one_change() {
    local unit
    for unit in first second; do
        printf 'void %s(double *a, int n) {\n#pragma omp parallel for\n%s\n}\n' "$unit" \
            'for (int i = 0; i < n; i++) a[i] = 1 / (a[i] + 1) + 2 / (a[i] + 2);' >"$unit.c"
    done
    echo 'void first(double *, int), second(double *, int); static double a[100000];
int main(void) { for (int i = 0; i < 1000; i++) first(a, 100000), second(a, 100000); }' >main.c
    profile main.c first.c second.c
    assert_json d.json '[.findings[] | select(.rule == "build-openmp-off")] |
        length == 1 and .[0].gain > 1.6'
}

test_a_flag_that_gains_nothing_is_not_advised() {
    cp "$TOP/examples/nbody.c" .
    profile nbody.c
    promises_nothing build-openmp-off
}

test_vectors_that_would_lose_are_not_advised() {
    profile trapping_flag_slows_loop.f90 -march=x86-64-v3
    promises_nothing vec-control-flow
}

test_numbers_that_no_vector_holds_are_promised_nothing() {
    local program
    for program in quad_by_accident.F90 sine_of_huge_phase.c; do
        cp "$DATA/costs/$program" .
        profile "$program"
        assert_json r.json '[.findings[] | select(.rule | startswith("vec-"))] |
            length > 0 and all(.gain == 1 and (.gain_at_most | not))'
    done
}

test_a_loop_without_a_cure_is_no_warning() {
    profile list_walk_has_no_cure.c
    promises_nothing vec-trip-count
    assert_json d.json 'all(.findings[]; .rule | startswith("vec-") | not)'
    assert_json d.json '.loops[] | select(.line == 4) | .share > 0.9 and .limit == "latency"'
    assert_has "$(<d.txt)" "list_walk_has_no_cure.c:4 in seek"
}

test_a_rewrite_that_only_a_run_justifies_ranks_first() {
    profile min_else_max.cpp -march=x86-64-v3
    assert_json d.json '.findings[0] | .rule == "vec-dependence" and .gain > 2'
    profile error_exit_in_hot_loop.c -fopenmp
    assert_json d.json '.findings[0] | (.rule | test("par-loop|vec-early-exit")) and .gain > 1.4'
}

test_one_of_two_obstacles_gains_nothing_alone() {
    cat >x.c <<'END'
#include <math.h>
static float a[500], b[500];
__attribute__((noipa)) void f(float *restrict a, float *b, int n) {
    for (int i = 0; i < n; i++) a[i] = b[i] > -1 ? sqrtf(b[i] + 2) / (b[i] + 3) : 0; }
int main(void) { for (int i = 0; i < 300000; i++) f(a, b, 500); }
END
    profile x.c -march=x86-64-v3
    assert_json d.json '.findings as $all | .plan | .gain > 1.5 and
        ([$all[.findings[]] | select(.gain == 1) | .rule] | sort) == ["vec-control-flow", "vec-math-errno"]'
}

test_page_faults_are_charged_to_their_line() {
    cat >x.c <<'END'
#include <sys/mman.h>
int main(void) { for (int round = 0; round < 30; round++) {
    volatile char *pages = mmap(0, 1 << 25, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)pages, 1 << 25, MADV_NOHUGEPAGE);
    for (int i = 0; i < 1 << 25; i += 4096) pages[i] = 1;
    munmap((void *)pages, 1 << 25); } }
END
    profile x.c
    local charged='.run.threads[0].run_s as $all | .loops[] | select(.line == 5) | .run_s > 0.4 * $all'
    assert_json r.json "$charged"
    # Without these capabilities root is an ordinary user to perf, and gets no sample in the kernel.
    ((EUID == 0)) && setpriv --bounding-set=-sys_admin,-perfmon true 2>/dev/null || return 0
    setpriv --bounding-set=-sys_admin,-perfmon "$PARADVISE" run --quiet -o p ./program
    "$PARADVISE" report --format=json -o r.json p
    assert_json r.json "$charged"
}

test_a_spoilt_experiment_is_named_before_any_advice() {
    cp "$DATA/speed/flat_profile.c" .
    with_plugin flat_profile.c -O0 -g -fplugin-arg-paradvise-quiet -o unoptimized
    "$GCC" -O2 -g flat_profile.c -o unrecorded
    with_plugin flat_profile.c -O2 -fplugin-arg-paradvise-quiet -o lineless
    local program size wanted
    while read -r program size wanted; do
        "$PARADVISE" run -o p "./$program" "$size" >/dev/null 2>report
        assert_has "$(sed '/^Best\|^Together\|^No change\|warning:/,$d' report | grep ^caution:)" "$wanted"
    done <<'END'
unoptimized 100000 was not optimized
unrecorded 200000 code without records
lineless 200000 build it with -g
lineless 1 too short
END
    profile flat_profile.c
    assert_json r.json 'all(.run.warnings[]; contains("was short"))'
}

test_the_profile_carries_its_machine() {
    jq '.region_s = 1' "$PARADVISE_MACHINE" >slow.json
    PARADVISE_MACHINE=$PWD/slow.json profile flat_profile.c
    "$PARADVISE" report --cpus=2 --format=json -o r.json p
    assert_json r.json '.run.machine.region_s == 1 and .plan.gain == 1'
    echo '{"region_s": -1}' >bad.json
    PARADVISE_MACHINE=bad.json assert_status 2 "$PARADVISE" run -o p ./program
    assert_has "$OUTPUT" "bad 'region_s'"
}

test_the_machine_is_measured_and_kept_only_if_undisturbed() {
    unset PARADVISE_MACHINE
    export XDG_CACHE_HOME=$PWD/cache
    profile flat_profile.c
    assert_json r.json '.run.machine | .core_measured and .cycle_s < .add_s and .add_s < 1e-8 and
        .l1_read_rate > .memory_read_rate and .memory_read_rate > 1e8 and .region_s < 1e-3'
    if jq -e .run.machine.team_measured r.json >/dev/null; then
        jq '.thread_s = 0.5' cache/paradvise/machine-*.json >changed
        cp changed cache/paradvise/machine-*.json
        profile flat_profile.c
        assert_json r.json '.run.machine.thread_s == 0.5'
    else
        [[ ! -e cache/paradvise ]] || fail "a disturbed measurement was kept"
        assert_has "$(<d.txt)" "too busy to time a team"
    fi
}
