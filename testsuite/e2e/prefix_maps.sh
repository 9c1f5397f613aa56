# shellcheck shell=bash
# Builds that hide their folder with -ffile-prefix-map and its kin.

# project FOLDER: a hot loop in a header, and a folder to build in.
project() {
    mkdir -p "$1"/{src,include,out}
    cat >"$1/include/decay.h" <<'C'
static float x[200000];
static void decay(int step)
{
    for (int i = 1; i < 200000; i++)
        x[i] = x[i - 1] * 0.5f + step;
    for (int i = 1; i < 100; i++) /* paradvise: ignore */
        x[i] *= x[i - 1];
}
C
    cat >"$1/src/main.c" <<'C'
#include "decay.h"
int main(int argc, char **argv)
{
    for (int round = 0; round < 200; round++)
        decay(argc);
    return x[900] < 0;
}
C
}

# compile ROOT BASE FLAG...: in ROOT/out, naming the sources from BASE. @ stands for the root.
compile() {
    local root=$PWD/$1 words=("$2/src/main.c" "-I$2/include" -O3 "${@:3}")
    (cd "$root/out" && with_plugin "${words[@]//@/$root}")
}

test_objects_from_two_folders_are_identical() {
    project one
    project "the other"
    local base flags folder
    for base in @ ..; do
        for flags in "-g -ffile-prefix-map=@=." "-g -fdebug-prefix-map=@=/build" "-fmacro-prefix-map=@=." \
            "-ffile-prefix-map=@/=" "-g -ffile-prefix-map=@=. -fplugin-arg-paradvise-inst-loops"; do
            for folder in one "the other"; do
                # shellcheck disable=SC2086 # several flags
                compile "$folder" "$base" -w -c $flags
            done
            cmp one/out/main.o "the other/out/main.o" || fail "$base $flags"
            assert_has "$("$PARADVISE" report one/out/main.o)" "for (int i = 1; i < 200000; i++)"
        done
    done
}

test_compile_prints_the_real_path() {
    project one
    assert_status 0 compile one @ -c -g -ffile-prefix-map=@=/build
    assert_has "$OUTPUT" "$PWD/one/include/decay.h:4:5: warning: loop stays scalar"
    assert_has "$OUTPUT" "for (int i = 1; i < 200000; i++)"
    assert_equal "$(grep -c warning: <<<"$OUTPUT")" 1
}

test_run_confirms_the_loop() {
    project one
    local way
    for way in "@ -ffile-prefix-map=@=." ".. -ffile-prefix-map=@=. -gdwarf-4" "@ -fdebug-prefix-map=@=/build" \
        ".. -fdebug-prefix-map=@=" "@ -fmacro-prefix-map=@=." "@ -ffile-prefix-map=@/=" "@ -ffile-prefix-map=@=. -flto"; do
        # shellcheck disable=SC2086 # several words
        compile one $way -g -w
        rm -rf paradvise.profile
        "$PARADVISE" run --quiet -- one/out/a.out
        "$PARADVISE" report --all --rules=vec-dependence --format=json -o report.json paradvise.profile
        jq -e '[.findings[].status] == ["confirmed"]' report.json >/dev/null || fail "$way: $(<report.json)"
        assert_has "$("$PARADVISE" report --all paradvise.profile)" "for (int i = 1; i < 200000; i++)"
    done
}

test_fix_patches_the_real_file() {
    printf 'float x[9999];\nfloat sum(int n)\n{\n    float s = 0;\n    for (int i = 0; i < n; i++)\n        s += x[i];\n    return s;\n}\n' >sum.c
    assert_has "$("$PARADVISE" fix --unsafe "$PWD/sum.c" -- -O3 -fopenmp-simd -g -ffile-prefix-map=/=/build/)" "omp simd"
}
