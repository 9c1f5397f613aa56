# shellcheck shell=bash
# Without --apply, `paradvise fix` changes no file of the user's, whatever the flags and the build.

# shellcheck source=testsuite/fix_lib.sh
. "$TOP/testsuite/fix_lib.sh"

# Every name, time and content under the test's folder, which is above the project's.
state_of_files() {
    find .. -printf '%p %T@ %l\n' -type f -exec cksum {} \; | sort
}

# fix_writes_nothing STATUS ARGUMENT...
fix_writes_nothing() {
    local before
    before=$(state_of_files)
    assert_status "$1" "$PARADVISE" fix "${@:2}"
    assert_equal "$(state_of_files)" "$before"
}

enter_project() {
    mkdir project
    cd project || return
    write_kernel k.c
}

test_options_that_write_files() {
    enter_project
    echo mine >k.d
    echo '-MD -MF k.d -save-temps=cwd' >flags
    local side=(@flags "-Wp,-DA,-MMD,a.d,-DB" -Xpreprocessor -MD -Xpreprocessor b.d --save-temps
        --write-dependencies -fdump-tree-all -fdump-rtl-expand=dump -fdump-ada-spec
        -fopt-info-vec=info -fsave-optimization-record -fprofile-arcs --coverage -fprofile-note=note
        -fstack-usage -fcallgraph-info -g -gsplit-dwarf -aux-info protos -time=times --output k.o
        "-Wa,--noexecstack,-alh=listing" -Xassembler --MD -Xassembler c.d -dumpdir ./ --dumpbase x)
    sed -i '1i #if !defined A || !defined B\n#error an option is lost\n#endif' k.c
    fix_writes_nothing 0 k.c -- -O3 "${side[@]}"
    assert_has "$OUTPUT" "1 patch proved"
    DEPENDENCIES_OUTPUT=k.d SUNPRO_DEPENDENCIES=k.d fix_writes_nothing 0 k.c -- -O3 -DA -DB
    assert_has "$OUTPUT" "1 patch proved"
}

test_fortran_modules_are_read_and_not_written() {
    enter_project
    mkdir modules
    printf 'module kinds\ninteger, parameter :: wp = 8\nend\n' >kinds.f90
    printf '%s\n' 'module sums' 'use kinds' contains 'function total(x, n) result(s)' \
        'real(wp) x(n), s' 's = 0' 'do i = 1, n' 's = s + x(i)' 'end do' end end >sums.f90
    "$GFORTRAN" -Jmodules -fsyntax-only kinds.f90
    echo '-J modules' >flags
    fix_writes_nothing 0 --unsafe --rules='vec-*' sums.f90 -- -O3 -fopenmp @flags
    assert_has "$OUTPUT" "1 patch proved"
}

# The build copies the source to each of these, and the run shows that it reads what was written.
test_links_lead_into_the_copy() {
    enter_project
    mkdir ../far ../farther ../near inside
    touch ../file ../hard plain
    ln -s "${PWD%/*}/far" absolute
    ln -s ../near relative
    ln -s ../farther ../far/onward
    ln -s "$PWD/inside" own
    ln -s "$PWD/plain" own_file
    ln -s "${PWD%/*}/file" file
    ln -s "${PWD%/*}/missing" dangling
    ln -s circle circle
    ln ../hard hard
    local places='absolute/k relative/k absolute/onward/k own/k own_file file dangling hard ../beside'
    fix_writes_nothing 0 --build="tee $places <k.c" \
        --run="for each in $places inside/k plain; do cmp k.c \$each || exit; done; cat k.c" \
        k.c -- "${FLAGS[@]}"
    assert_has "$OUTPUT" "dropped: reorder the statements: the program's output changes"
}

test_the_projects_own_paths_lead_into_the_copy() {
    enter_project
    cd .. && ln -s project alias && cd alias || return
    printf 'all:\n\tcp %s/k.c %s/made\n' "$PWD" "$(pwd -P)" >Makefile
    # shellcheck disable=SC2016 # the run command's shell expands it
    RESULTS=$PWD/results fix_writes_nothing 0 --build="make -C $PWD" --run='tee $RESULTS <made' \
        k.c -- "${FLAGS[@]}"
    assert_has "$OUTPUT" "dropped: reorder the statements: the program's output changes"
}

test_a_configured_cmake_folder_builds_the_patched_source() {
    enter_project
    printf '%s\n' 'int puts(const char *);' \
        'int main(void) { return puts(__LINE__ == 14 ? "as it was" : "patched") < 0; }' >>k.c
    sed -i 's/^\t\tb.i. += .*/&\n/' k.c
    printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(k C)' 'add_executable(k k.c)' \
        >CMakeLists.txt
    CC=$GCC cmake -B build >/dev/null
    cmake --build build >/dev/null
    assert_equal "$(build/k)" "as it was"
    fix_writes_nothing 0 --build='cmake --build build' --run=build/k k.c -- "${FLAGS[@]}"
    assert_has "$OUTPUT" "dropped: reorder the statements: the program's output changes"
}

test_a_build_that_writes_elsewhere_is_stopped() {
    enter_project
    "$TOOLS/has_landlock" || skip "this kernel has no Landlock"
    mkdir ../objects
    echo mine >../objects/k
    printf 'all:\n\tcp k.c %s/objects/k\n' "${PWD%/*}" >Makefile
    fix_writes_nothing 2 --build=make --run=true k.c -- -O3
    assert_has "$OUTPUT" "objects/k': Permission denied; it may write only in its copy"
    assert_status 0 "$PARADVISE" fix --writable=../objects --build=make --run='cat k.c' k.c -- -O3
    assert_has "$(cat ../objects/k)" kernel
}

test_a_file_that_the_command_names_may_be_written() {
    enter_project
    mkdir ../logs
    assert_status 0 "$PARADVISE" fix --build=true --run="cat k.c; echo ran >>${PWD%/*}/logs/runs" \
        k.c -- -O3
    assert_has "$(cat ../logs/runs)" $'ran\nran'
}
