# shellcheck shell=bash
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

test_input_output_status_and_descriptors_are_the_programs() {
    assert_status 3 "$PARADVISE" run --quiet -- sh -c 'cat; echo error >&2; exit 3' <<<input
    assert_equal "$OUTPUT" $'input\nerror'
    [[ -d paradvise.profile ]] || fail "there is no profile"
    assert_equal "$("$PARADVISE" run -- ls /proc/self/fd 2>report)" "$(ls /proc/self/fd)"
    assert_has "$(<report)" "ls /proc/self/fd used"
    assert_equal "$(trap '' CHLD USR1 && record grep '^Sig[BI]' /proc/self/status)" \
        "$(trap '' CHLD USR1 && grep '^Sig[BI]' /proc/self/status)"
}

test_bad_usage_is_refused() {
    assert_status 2 "$PARADVISE" run
    assert_status 2 "$PARADVISE" run --sampler=magic true
    assert_status 127 "$PARADVISE" run -o p -- ./missing
    assert_has "$OUTPUT" "cannot run ./missing: No such file"
    assert_status 126 "$PARADVISE" run -o p -- /dev/null
    assert_status 2 "$PARADVISE" run -o no/such/folder -- touch ran
    assert_equal "$(ls)" ""
    assert_status 2 "$PARADVISE" report .
    assert_has "$OUTPUT" "not a profile"
}

test_nothing_but_a_profile_is_replaced() {
    mkdir folder
    echo precious | tee file >folder/file
    for path in file folder; do
        assert_status 2 "$PARADVISE" run -o "$path" true
        assert_has "$OUTPUT" "is not a profile"
    done
    record true
    cp file p/notes
    record true
    assert_equal "$(cat file folder/file p/notes)" $'precious\nprecious\nprecious'
    assert_equal "$(find p -name '*.part.json' | wc -l)" 1
}

test_a_failed_run_spares_the_last_good_profile() {
    record env GOOD=1 true
    local good=(p/run-*)
    assert_status 127 record ./missing
    assert_json r.json '.run.command == "env GOOD=1 true"'
    assert_status 1 record false
    assert_status 1 "$PARADVISE" run -o p false again
    assert_has "$OUTPUT" "the last good one is kept in $PWD/${good[0]}"
    assert_has "$("$PARADVISE" report p)" "false again used"
    assert_has "$("$PARADVISE" report "${good[0]}")" "env GOOD=1 true used"
    assert_equal "$(find p -name '*.part.json' | wc -l)" 2
}

test_a_full_disk_stops_the_recording_and_not_the_program() {
    record env GOOD=1 true
    for limit in -Sf -f; do
        # The output is a pipe, which the limit on the size of files does not touch.
        OUTPUT=$(ulimit "$limit" 0 && "$PARADVISE" run -o p sh -c 'echo done; exit 5' 2>&1) ||
            assert_equal "$?" 5
        assert_has "$OUTPUT" "done"
        assert_has "$OUTPUT" "File too large"
    done
    assert_has "$("$PARADVISE" report p)" "env GOOD=1 true used"
}

test_a_short_run_says_so() {
    record true
    assert_json r.json '.run.too_short and .findings == []'
    assert_has "$("$PARADVISE" report p)" "too short to judge"
}

test_a_rebuilt_program_is_noticed() {
    build paths
    record ./paths
    build paths -O1
    assert_has "$("$PARADVISE" report p)" "paths has been rebuilt since the run"
    assert_silent "paths.c" "$PARADVISE" report p
}

test_odd_names_stay_text() {
    local folder=$'caf\xe9 \e[31m%41'
    mkdir -p "$folder/bin" "$folder/lib"
    cp "$PARADVISE" "$folder/bin"
    cp "$BUILD"/lib/libparadvise*.so "$folder/lib"
    build paths && mv paths "$folder"
    assert_status 0 "$folder/bin/paradvise" run -o "$folder/p" "$folder/paths"
    assert_has "$OUTPUT" "in first"
    assert_lacks "$OUTPUT" "runtime was not loaded"
    assert_lacks "$OUTPUT" $'\e'
}

test_a_killed_launcher_leaves_its_checkpoint() {
    "$PARADVISE" run -o p sleep 60 &
    until compgen -G 'p/run-*/0.part.json' >/dev/null; do sleep 0.05; done
    kill -KILL $!
    "$PARADVISE" report --format=json -o r.json p
    assert_json r.json '.run | (.complete | not) and .threads[0].waits.sleep > 0.3'
}

test_the_ranks_of_a_job_share_one_profile() {
    for rank in 0 1; do
        SLURM_JOB_ID=7 SLURM_PROCID=$rank "$PARADVISE" run --quiet -o p true &
    done
    wait
    "$PARADVISE" report --format=json -o r.json p
    assert_json r.json '[.run.threads[].rank] == [0, 1]'
}

copy_sample() {
    mkdir -p p/run-0123456789abcdef
    cp "$DATA/profile-format-1.json" p/run-0123456789abcdef/0.part.json
    cp "$DATA/profile-format-1.trace" p/run-0123456789abcdef/0.trace
}

test_a_profile_of_format_1_still_opens() {
    copy_sample
    "$PARADVISE" report --format=json -o r.json p
    assert_json r.json '.run | .complete and .cpus == 2 and (.threads | length == 2) and
        .locks[0].wait_s > 0.05 and .critical_path.length_s > 0.3'
}

test_a_damaged_profile_is_refused() {
    local sample=$DATA/profile-format-1.json part=p/run-0123456789abcdef/0.part.json
    copy_sample
    for edit in '.threads[0].process = 9' '.sites[0].blamed = 0' '.samples[0][0] = -1' \
        '.samples[0][7] = [99, 0]' '.threads[0].slices.running[0] = 1023' '.wall_ns = -1' \
        '.threads[0].cpus = [[0, 1024]]' '.processes[0].path[0][1] = 999' 'del(.files)' \
        '.threads |= .[:1]' '.slice_ns = 0'; do
        jq "$edit" "$sample" >$part
        assert_status 2 "$PARADVISE" report p
        assert_has "$OUTPUT" "0.part.json is damaged: bad or missing"
    done
    head -c 500 "$sample" >$part
    assert_status 2 "$PARADVISE" report p
    jq '.format = 2' "$sample" >$part
    assert_status 2 "$PARADVISE" report p
    assert_has "$OUTPUT" "needs a newer paradvise"
}

test_a_program_that_is_slow_to_load_is_not_taken_for_a_static_one() {
    mkfifo gate # the loader waits here, before it has mapped the runtime
    # shellcheck disable=SC2016 # the inner shell's variable
    record sh -c '(sleep 0.5; : >gate) & LD_PRELOAD="./gate $LD_PRELOAD" exec sleep 0' 2>errors
    assert_has "$(<errors)" gate
    assert_json r.json 'all(.run.notes[]; contains("was not loaded") | not)'
}
