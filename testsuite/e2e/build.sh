# shellcheck shell=bash
# paradvise build

# These tests read command lines, to which no script may add.
use_compiler "${REAL_GCC:-$GCC}"

project() {
    cp "$DATA"/report/project/* .
    export CC=$GCC CXX=$GXX FC=$GFORTRAN CCACHE_DIR=$PWD/cache
}

has_record() { readelf -SW "$1" | grep -q '\.paradvise' || fail "$1 has no record"; }

test_make_in_three_languages() {
    project
    assert_status 0 "$PARADVISE" build -- make -j3
    assert_json compile_commands.json 'map(.file) == ["decay.f90", "filter.c", "main.cpp"]'
    assert_json compile_commands.json ".[1] | .directory == \"$PWD\" and .output == \"filter.o\" and
        .arguments[1:] == [\"-O3\", \"-c\", \"-o\", \"filter.o\", \"filter.c\"]"
    assert_has "${OUTPUT#*-o program}" "3 units"
    assert_lacks "${OUTPUT%-o program*}" "warning"
    "$PARADVISE" report --all --rules=vec-dependence --format=json -o r.json compile_commands.json
    assert_json r.json '[.findings[].file] | sort == ["decay.f90", "filter.c", "filter.h"]'

    rm filter.o
    assert_status 0 "$PARADVISE" build -- make
    assert_json compile_commands.json 'length == 3'
    assert_has "$OUTPUT" "3 units"
    assert_status 0 "$PARADVISE" build -- make
    assert_has "$OUTPUT" "no compile was caught. If everything was up to date"
    assert_json compile_commands.json 'length == 3'
}

test_cmake_sees_no_difference_and_its_absolute_paths_are_caught() {
    project
    cmake -B out >plain.log
    mv out plain
    "$PARADVISE" build -- cmake -B out >caught.log
    diff plain.log caught.log
    diff plain/CMakeCache.txt out/CMakeCache.txt
    [[ ! -e compile_commands.json ]] || fail "a probe was logged"
    assert_status 0 "$PARADVISE" build -- cmake --build out
    has_record out/libfilter.a
    assert_json compile_commands.json 'length == 1'
}

test_probes_see_no_difference() {
    echo 'int main(void) { return 0; }' | tee conftest.c >try.c
    cat >configure <<EOF
command -v $GCC
$GCC --version; $GCC -v; $GCC -print-search-dirs; $GCC -dM -E try.c; $GCC -c absent.c
$GCC -v -S conftest.c; $GCC -c conftest.c; cksum conftest.o
$GCC -Wall -Werror -fsanitize=address try.c && ./a.out; echo \$?
EOF
    sh configure 2>&1 | sed 's|/cc......\.s||' >plain.log
    "$PARADVISE" build -- sh -c "sh configure 2>&1 | sed 's|/cc......\.s||' >caught.log; rm try.c"
    diff plain.log caught.log
    [[ ! -e compile_commands.json ]] || fail "a probe was logged"
}

test_ccache_hits_keep_the_record() {
    project
    ccache "$GCC" -O3 -c filter.c
    "$PARADVISE" build -- ccache "$GCC" -O3 -c filter.c
    has_record filter.o
    rm filter.o compile_commands.json
    mkdir bin
    ln -s "$(command -v ccache)" "bin/${GCC##*/}"
    PATH=$PWD/bin:$(dirname "$(command -v "$GCC")"):$PATH \
        "$PARADVISE" build -- "${GCC##*/}" -O3 -c filter.c
    has_record filter.o
    assert_json compile_commands.json 'length == 1'
    assert_has "$(ccache --print-stats)" $'cache_miss\t2'

    sed -i 's/    for/  for/' filter.c
    assert_status 0 "$PARADVISE" build -- ccache "$GCC" -O3 -c filter.c
    assert_lacks "$OUTPUT" "has changed"
}

test_mpicc_response_files_and_odd_paths() {
    project
    mkdir -p 'my tools' 'söurce dir'
    cp -r "$BUILD"/{bin,lib} 'my tools'
    cp filter.[ch] 'söurce dir'
    echo '-O3 -c "söurce dir/filter.c"' >flags
    OMPI_CC=$GCC 'my tools/bin/paradvise' build -- mpicc @flags
    has_record filter.o
    assert_json compile_commands.json 'map(.file) == ["söurce dir/filter.c"]'
}

test_lto_gets_its_verdicts_from_the_link() {
    project
    assert_status 0 "$PARADVISE" build -- make CFLAGS='-O3 -flto' CXXFLAGS='-O3 -flto'
    assert_has "$OUTPUT" "3 units"
    assert_lacks "$OUTPUT" pending
}

test_plugin_options_are_passed_on() {
    project
    assert_status 0 "$PARADVISE" build --inst-functions --inst-loops --noinst -- "$GCC" -v -c filter.c
    local option
    for option in inst-functions inst-loops noinst; do
        assert_has "$OUTPUT" "-fplugin-arg-paradvise-$option"
    done
}

test_failures_are_the_commands_own() {
    project
    assert_status 7 "$PARADVISE" build -- sh -c "$GCC -c filter.c; exit 7"
    assert_json compile_commands.json 'length == 1'
    assert_status 127 "$PARADVISE" build -- no-such-make
    assert_has "$OUTPUT" "cannot run 'no-such-make'"
    assert_status 2 "$PARADVISE" build
    echo 'my notes' >compile_commands.json
    assert_status 0 "$PARADVISE" build -- "$GCC" -c filter.c
    assert_has "$OUTPUT" "left alone"
    assert_equal "$(<compile_commands.json)" 'my notes'
}

test_a_gcc_without_a_back_end_still_builds() {
    project
    cp -r "$BUILD"/{bin,lib} .
    rm lib/paradvise/gcc-*.so
    assert_status 0 bin/paradvise build -- "$GCC" -c filter.c
    assert_has "$OUTPUT" "no back end for GCC $("$GCC" -dumpfullversion)"
    [[ -s filter.o ]] || fail "no object"
}
