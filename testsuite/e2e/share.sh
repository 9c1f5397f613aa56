# shellcheck shell=bash
# The share-* rules beyond one unit's marks: whole programs, the examples, and hostile call graphs.

quietly() { with_plugin "$1" -O2 -fopenmp -fplugin-arg-paradvise-quiet "${@:2}"; }

# found FILE...: prints "FILE:LINE RULE" for each share-* finding of the report.
found() {
    "$PARADVISE" report --all --rules='share-*' --format=json -o report.json "$@"
    jq -r '.findings[] | "\(.file):\(.line) \(.rule)"' report.json | sort
}

# marked FILE...: the same for each line that names a rule in a comment.
marked() { grep -Hno 'share-[a-z-]*' "$@" | sed 's/:share/ share/' | sort; }

test_findings_across_units() {
    cp "$DATA"/share/* .
    for unit in main worker noise; do quietly $unit.c -c; done
    assert_equal "$(found main.o)$(found worker.o noise.o)" ""
    "$GCC" -fopenmp main.o worker.o noise.o -o program
    assert_equal "$(found program)" "$(marked worker.c noise.c)"
    assert_json report.json '.findings[] | select(.rule == "share-hidden-lock") |
        .function == "noise" and ([.notes[].file] | .[0:2] == ["main.c", "worker.c"])'
    assert_json report.json '.findings[] | select(.rule == "share-false") |
        any(.notes[]; .message | contains("workers") and contains("8 bytes apart"))'
}

test_findings_in_shared_libraries() {
    cp "$DATA"/share/* .
    mkdir "my libs"
    quietly noise.c -shared -fPIC -o "my libs/libnoise.so"
    # shellcheck disable=SC2016 # $ORIGIN is for the loader
    quietly main.c worker.c -L"my libs" -lnoise -Wl,-rpath,'$ORIGIN/my libs' -o program
    assert_equal "$(found program)" "$(marked worker.c noise.c)"

    mv "my libs" moved
    assert_equal "$(found program)" "$(marked worker.c)"
    assert_equal "$(found program moved/libnoise.so)" "$(marked worker.c noise.c)"
    assert_equal "$(LD_LIBRARY_PATH=moved found program moved/libnoise.so)" "$(marked worker.c noise.c)"
}

test_a_symbol_with_two_definitions_is_not_followed() {
    cp "$DATA"/share/* .
    sed 's/rand()/random()/' noise.c >other.c
    for unit in main worker noise other; do quietly $unit.c -c; done
    assert_equal "$(found main.o worker.o noise.o other.o)" "$(marked worker.c)"
}

test_each_cure_removes_its_finding_and_keeps_the_output() {
    for example in "$TOP"/examples/share/share-*.c; do
        quietly "$example" -o before
        quietly "$example" -DCURED -o after
        assert_equal "$(found before | cut -d' ' -f2 | uniq)" "$(basename "$example" .c)"
        assert_equal "$(found after)" ""
        assert_equal "$(./after)" "$(./before)"
    done
}

test_false_sharing_carries_its_layout() {
    quietly "$TOP/testsuite/cases/share/false_sharing_worker_structs.c" -c -o unit.o
    objcopy --dump-section .paradvise=record unit.o
    for detail in 'line_bytes" value="64' 'object" value="workers' 'cure" value="local' \
        'slot" value="8 8 thread 0' 'slot" value="56 8 thread 3'; do
        assert_has "$(tr -d '\0' <record)" "key=\"$detail\""
    done
}

# Each function calls the next one twice, so there are 2^60 paths to the last.
test_a_huge_call_graph_stays_within_the_budget() {
    {
        echo '#include <stdlib.h>'
        echo 'int f0(void (*any)(void)); int f60(void (*any)(void)) { any(); return f0(any); }'
        for ((i = 59; i >= 0; i--)); do
            echo "int f$i(void (*any)(void)) { return f$((i + 1))(any) + f$((i + 1))(0); }"
        done
        printf 'void run(int n) {\n#pragma omp parallel for\nfor (int i = 0; i < n; i++) f0(abort); }\n'
    } >graph.c
    assert_status 0 advise graph.c -O1
    assert_equal "$(found out.o)" ""
}
