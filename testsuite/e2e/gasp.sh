# shellcheck shell=bash
# The GASP adapter, under three processes that emit the events of a UPC program.

# build_program FLAG...: with the adapter as it is shipped, and its UPC part compiled as C.
build_program() {
    local shipped=$BUILD/share/paradvise/gasp
    "$GCC" -O1 -g -Wall -Werror -Wno-unknown-pragmas -I"$DATA/gasp" "$@" -o program \
        "$DATA/gasp/program.c" "$shipped/adapter.c" -x c "$shipped/upcalls.upc"
    cat >threads <<'END'
#!/usr/bin/env bash
for thread in 0 1 2; do
    PMI_JOBID=$$ PMI_RANK=$thread "$@" ./program $thread &
    started+=($!)
done
for process in "${started[@]}"; do wait "$process" || exit; done
END
    chmod +x threads
}

holds() {
    assert_json report.json "def calls(\$name): [.run.calls[] | select(.name == \$name)];
        def on_path(\$rank): [.run.critical_path.segments[] |
            select(.rank == \$rank and .function == \"compute\").seconds] | add; $1"
}

# check_report NAME: NAME is the call in which a barrier waits.
check_report() {
    "$PARADVISE" report --all --format=json -o report.json profile
    local counts name count bytes
    for counts in 'upc_get 100 800' 'upc_put 10 40' 'upc_memget 1 1000' 'upc_memcpy 3 500' \
        'upc_all_reduce 1 48' "$1 1 0"; do
        read -r name count bytes <<<"$counts"
        holds "calls(\"$name\") | map([.rank, .count, .bytes]) | sort == [range(3) | [., $count, $bytes]]"
    done
    holds 'calls("[GASP: unknown tag]") | map(.count) == [2, 2, 2]'
    holds 'calls("[GASP: no file name]") | map(.count) == [2, 2, 2]'
    holds 'calls("[GASP: unbalanced event]") | map(.count) == [2, 2, 2]'
    holds '.run.regions[] | select(.name == "exchange") | .count == 3'
    holds '.run.functions[] | select(.name == "lopsided_work") | .calls == 1'

    holds "calls(\"$1\") | sort_by(.rank) | map(.idle_s) | .[0] > 0.3 and .[2] > 0.3 and .[1] < .[0] / 2"
    holds 'calls("upc_lock") | sort_by(.rank) | .[0].idle_s > 0.2 and .[1].idle_s < .[0].idle_s / 2'
    holds 'on_path(1) > 0.25 and on_path(2) > 0.15'
    holds '.run.complete and (.run.clocks | length == 3 and all((.offset_s | fabs) <= .error_s))'
}

test_gnu_numbering_with_a_launcher_for_each_thread() {
    build_program
    ./threads "$PARADVISE" run --quiet --trace -o profile --
    check_report upc_barrier
    "$PARADVISE" report --format=perfetto -o trace.json profile
    assert_json trace.json '[.traceEvents[] | select(.name == "upc_get")] | length == 300'
    assert_has "$(cat report.json)" '"sim.upc"'
}

test_berkeley_numbering_with_one_launcher() {
    build_program -DBERKELEY
    "$PARADVISE" run --quiet --trace -o profile -- ./threads
    check_report upc_wait
}

test_runs_without_the_runtime() {
    build_program
    assert_status 0 ./threads
}
