# shellcheck shell=bash
# The thread-* rules beyond their marks: optimization levels, the report, and the fix-it.

CASES=$TOP/testsuite/cases/thread

test_thread_advice_is_the_same_at_every_level() {
    local file optimized
    for file in "$CASES"/*_shapes.c "$CASES"/attr_in_class.cpp; do
        optimized=$(advise "$file" -O3 -D_FORTIFY_SOURCE=2 | grep -F '[paradvise:thread-')
        assert_equal "$(advise "$file" -O0 | grep -F '[paradvise:thread-')" "$optimized"
    done
}

test_thread_findings_reach_the_report_with_their_assumptions() {
    advise "$CASES/leak_and_join_detached.c" >/dev/null
    "$PARADVISE" report --format=json -o report.json out.o
    assert_json report.json '[.findings[].rule] | sort == ["thread-join-detached", "thread-leak"]'
    assert_json report.json \
        '.findings[] | select(.rule == "thread-leak") | .assumes[0] | contains("detach itself")'
}

test_thread_sched_ignored_offers_its_line_only_where_a_statement_fits() {
    local output
    output=$(advise "$CASES/sched_policy_ignored.c" -fdiagnostics-parseable-fixits)
    assert_has "$output" '{14:1-14:1}:"    pthread_attr_setinheritsched(&attr, PTHREAD_EXPLICIT_SCHED);'

    sed 's/^ *pthread_attr_setschedpolicy/if (device)\n&/' "$CASES/sched_policy_ignored.c" >guarded.c
    output=$(advise guarded.c -fdiagnostics-parseable-fixits)
    assert_has "$output" "[paradvise:thread-sched-ignored]"
    assert_lacks "$output" "fix-it:"
}

test_thread_advice_is_withdrawn_when_another_unit_contradicts_it() {
    cat >routines.c <<'EOF'
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
extern cpu_set_t masks[8];
void *answer(void *request) { pthread_detach(pthread_self()); return request; }
void *crunch(void *part) { sched_setaffinity(0, sizeof *masks, masks + (long)part); return part; }
EOF
    local file
    for file in routines.c "$CASES"/{leak_and_join_detached,affinity_inherited_from_creator}.c; do
        with_plugin "$file" -fplugin-arg-paradvise-quiet -fPIC -c
    done
    "$GCC" -shared routines.o -o libroutines.so

    "$PARADVISE" report --format=json -o alone.json leak*.o affinity*.o
    assert_json alone.json \
        '[.findings[].rule] | sort == ["thread-affinity", "thread-join-detached", "thread-leak"]'
    "$PARADVISE" report --format=json -o whole.json leak*.o affinity*.o libroutines.so
    assert_json whole.json '[.findings[].rule] == ["thread-join-detached"]'
}
