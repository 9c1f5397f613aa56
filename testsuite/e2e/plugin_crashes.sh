# shellcheck shell=bash
# A crash in the plugin, or in GCC on its behalf, costs advice and never the object.

# loops NAME...: a function of each name, with a parallel loop.
loops() {
    printf 'void %s(float *a, int n) { for (int i = 0; i < n; i++) a[i] *= 2; }\n' "$@" >x.c
}

# assert_lost NAME...: those functions of x.c got a note, and all others a verdict.
assert_lost() {
    assert_equal "$(sed -n "s/.*analysis failed for function '\(.*\)'.*/\1/p" <<<"$OUTPUT" | sort | xargs)" "$*"
    assert_equal "$(wc -l <<<"$OUTPUT")" $#
    "$PARADVISE" report --format=json -o report.json out.o
    assert_json report.json '[.loops[] | select(.parallel == "yes") | .function] == ["first", "middle", "last"]'
    "$GCC" -c x.c -o without.o
    strip -g -R .paradvise out.o without.o
    cmp out.o without.o
}

test_failure_inside_gcc_loses_one_function() {
    "$GXX" -shared -fPIC -fno-rtti -w -I"$("$GCC" -print-file-name=plugin)/include" \
        "$DATA/plugin/crashing_hook.cc" -o hook.so
    loops first asserts faults middle gives_up overflows last
    ulimit -s 8192
    assert_status 0 with_plugin x.c -fplugin=./hook.so -fplugin-arg-paradvise-quiet -Werror -c -o out.o
    assert_lost asserts faults gives_up overflows

    # A crash that is not ours is still GCC's to report.
    CRASH_IN_GCC=1 assert_status 1 with_plugin x.c -fplugin=./hook.so -c
    assert_has "$OUTPUT" "internal compiler error: Segmentation fault"
}

test_crash_in_the_rules_loses_one_function() {
    mkdir lib
    cp -r "$PLUGIN" "$BUILD/lib/paradvise" lib
    "$GCC" -shared -fPIC -I"$TOP" -DREAL_RULES="\"$BUILD/lib/paradvise/rules.so\"" \
        "$DATA/plugin/crashing_rules.c" -o lib/paradvise/rules.so
    PLUGIN=$PWD/lib/paradvise.so
    loops bad1 first middle bad2 last bad3
    assert_status 0 with_plugin x.c -fplugin-arg-paradvise-quiet -c -o out.o
    assert_lost bad1 bad2 bad3

    loops bad1 bad2 bad3 bad4
    assert_status 0 with_plugin x.c -c -o out.o
    assert_has "$OUTPUT" "analysis failed for x.c"
}

test_accesses_of_no_bytes_are_analysed() {
    local file level
    for file in no_bytes.f90 no_bytes.c; do
        for level in -O0 -O2 -O3; do
            assert_status 0 advise "$DATA/plugin/$file" "$level" -fplugin-arg-paradvise-details
            assert_lacks "$OUTPUT" "analysis failed"
        done
    done
    "$PARADVISE" report --format=json -o report.json out.o
    assert_json report.json '.loops[0] | .function == "mark" and .parallel == "yes"'
}
