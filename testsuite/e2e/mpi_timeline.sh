# shellcheck shell=bash
# One clock for all ranks, and the timelines that are drawn on it.
# shellcheck source=testsuite/ranks.sh
. "$TOP/testsuite/ranks.sh"

# assert_archive MESSAGES: writes the profile as OTF2. otf2-print takes a broken trace, so this checks
# that regions nest, that time never goes back, and that each receive follows its send. Leaves the
# longest flight, in ns, in $FLIGHT.
assert_archive() {
    rm -rf archive
    "$PARADVISE" report --format=otf2 -o archive p
    otf2-print -Werror archive/traces.otf2 >events
    FLIGHT=$(awk -v wanted="$1" '
        function wrong(what) { print what ": " $0 >"/dev/stderr"; failed = 1; exit 1 }
        function after(label,    rest) { rest = $0; sub(".*" label, "", rest); sub(/[,>].*/, "", rest); return rest }
        function channel(from, to) { return from " " to " " after("Communicator: [^<]*<") " " after("Tag: ") }
        $1 !~ /^(ENTER|LEAVE|MPI_|RMA_)/ { next }
        $3 < last[$2] { wrong("time goes back") }
        { last[$2] = $3 }
        $1 == "ENTER" { open[$2, ++depth[$2]] = $NF; unclosed++ }
        $1 == "LEAVE" && (unclosed-- == 0 || open[$2, depth[$2]--] != $NF) { wrong("not nested") }
        $1 == "MPI_SEND" { key = channel($2, after("Receiver: [^<]*<")); sent[key, ++sends[key]] = $3 }
        $1 == "MPI_RECV" {
            key = channel(after("Sender: [^<]*<"), $2)
            if (++receives[key] > sends[key] || $3 <= sent[key, receives[key]]) wrong("before its send")
            if ($3 - sent[key, receives[key]] > longest) longest = $3 - sent[key, receives[key]]
            messages++
        }
        END {
            if (!failed && (unclosed || messages != wanted)) wrong(messages " messages, " unclosed " open")
            printf "%d", longest
        }' events)
}

# skewed_profile RANKS: rank R's clock is 1000 R seconds ahead, and its date is not.
skewed_profile() {
    unshare --time --fork --monotonic 1 true 2>/dev/null || skip "time namespaces are not allowed"
    mpi_build waits.c
    # shellcheck disable=SC2016 # each rank expands it
    mpi_run "$1" sh -c 'exec unshare --time --fork --monotonic $((1000 * OMPI_COMM_WORLD_RANK)) "$@"' \
        sh "$PARADVISE" run -o p --quiet --trace -- ./app ring 10
    report_profile
    assert_json report.json ".run.clocks | length == $1 and
        all((.offset_s - 1000 * .rank | fabs) <= .error_s + 1e-9)"
    assert_json report.json '.run.wall_s < 200'
}

test_alone_skew_is_recovered() {
    local ranks
    for ranks in 2 4; do
        skewed_profile $ranks
        assert_archive $((10 * ranks))
        # A busy machine may allow no quick round trip; the bound then says so.
        assert_json report.json '.run.disturbed or
            every(.run.clocks[]; (.offset_s - 1000 * .rank | fabs) < 20e-6)'
    done
}

# In a simulated run, each message takes 5 µs.
test_drift_is_corrected() {
    "$TOOLS/simulate_ranks" p 8 200 300 0
    report_profile
    assert_json report.json '.run.clocks | every((.drift_ppm - 300 * .rank / 7 | fabs) < 1)'
    assert_archive 1600
    ((FLIGHT < 5100)) || fail "a message took $FLIGHT ns"
}

test_receives_before_their_sends_are_repaired() {
    "$TOOLS/simulate_ranks" p 8 200 0 40000
    assert_archive 1600
    # The work between two calls is 1 ms on every rank, and must stay so.
    awk '$1 == "LEAVE" { left[$2] = $3 }
        $1 == "ENTER" && left[$2] && ($3 - left[$2] - 1e6) ^ 2 > 1100 ^ 2 { print; exit 1 }' events
}

test_timelines_show_messages_matrix_and_path() {
    mpi_build waits.c
    mpi_profile 2 --trace -- ./app late
    "$PARADVISE" report --format=perfetto -o trace.json p
    assert_json trace.json '[.traceEvents[] | select(.name == "message")] | group_by(.id) |
        length == 12 and all(.[0].ph == "s" and .[0].ts <= .[1].ts and .[0].pid != .[1].pid)'
    assert_json trace.json 'any(.traceEvents[]; .args["bytes from 1 to 0"] == 48)'
    assert_json trace.json '[.traceEvents[] | select(.cat == "path" and .name == "rank 1").dur] | add > 350000'
    "$PARADVISE" report --format=html -o report.html p
    chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
        --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=browser --dump-dom report.html >page 2>/dev/null
    assert_has "$(<page)" "<title>rank 1 to rank 0: 48 bytes</title>"

    assert_archive 12
    assert_has "$(<events)" "Operation: BARRIER"
    assert_status 2 "$PARADVISE" report --format=otf2 -o archive p
    assert_has "$OUTPUT" "exists"
    assert_status 2 "$PARADVISE" report --format=otf2 p
    assert_has "$OUTPUT" "-o FOLDER"
}

test_alone_the_launchers_binding_is_named() {
    (($(nproc) >= 2)) || skip "needs two CPUs"
    mpi_build waits.c
    mpi_run 1 --bind-to hwthread "$PARADVISE" run -o p --quiet -- ./app team
    report_profile
    assert_found run-cpu-mask 'any(.notes[]; .message | contains("--bind-to none"))'
}

test_ranks_of_format_1_still_open() {
    cp -r "$DATA/ranks/profile-format-1" p
    report_profile
    assert_calls 2 MPI_Sendrecv 3 12288
    assert_json report.json '(.run.clocks[1].offset_s - 77.777777777 | fabs) < 1e-9'
    assert_archive 6
}
