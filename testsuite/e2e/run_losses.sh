# shellcheck shell=bash
# The rules for threaded programs that only a run can settle.
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

build_losses() {
    with_plugin "$DATA/run/losses.c" -O2 -g -fopenmp -fplugin-arg-paradvise-quiet -o losses
}

# hot RULE: a filter for the findings of that rule that cost time.
hot() { echo "[.findings[] | select(.rule == \"$1\" and .status != \"cold\")]"; }

test_polling_with_sleeps_counts_only_if_it_holds_the_program_up() {
    build_losses
    record ./losses turns
    assert_json r.json "$(hot share-sleep-poll) | map(.line) == [$(line_of losses polls)]"
    record ./losses watched
    assert_json r.json "$(hot share-sleep-poll) == [] and any(.findings[]; .rule == \"share-sleep-poll\")"
}

test_an_external_function_is_an_orphan_only_if_no_team_runs_it() {
    needs_two_cpus
    build_losses
    record ./losses orphan
    assert_json r.json "$(hot par-orphan) | map(.line) == [$(line_of losses orphan)]"
    record ./losses adopted
    assert_json r.json "$(hot par-orphan) == []"
}

test_a_schedule_that_is_chosen_at_run_time() {
    build_losses
    OMP_SCHEDULE=dynamic record ./losses chunks
    assert_json r.json "$(hot par-schedule) | length > 0"
    OMP_SCHEDULE=static record ./losses chunks
    assert_json r.json "$(hot par-schedule) == []"
}

test_nested_teams_start_threads_again_and_again() {
    build_losses
    OMP_WAIT_POLICY=passive OMP_MAX_ACTIVE_LEVELS=2 record ./losses nested
    assert_json r.json "$(hot run-oversubscribed) | map(.line) == [$(line_of losses outer)]"
    OMP_WAIT_POLICY=passive OMP_MAX_ACTIVE_LEVELS=1 record ./losses nested
    assert_json r.json "$(hot run-oversubscribed) == []"
}
