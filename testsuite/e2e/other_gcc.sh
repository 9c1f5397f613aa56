# shellcheck shell=bash
# A second back end, beside the first. `make check-gcc GCC=gcc-11` runs the whole suite with it.

test_gcc_11_has_a_back_end_beside_this_one() {
    local case
    [[ -f $(gcc-11 -print-file-name=plugin)/include/gcc-plugin.h ]] ||
        skip "GCC 11 and its plugin headers are not installed"
    cp -r "$BUILD"/{bin,lib} .
    rm -f lib/paradvise/gcc-11.*
    export B=$PWD PLUGIN=$PWD/lib/paradvise.so
    make -s -j2 -C "$TOP" GCC=gcc-11 CFLAGS=-O0 CXXFLAGS=-O0 \
        "$B/lib/paradvise/gcc-$(gcc-11 -dumpfullversion).so"
    for case in vec/{call_external_function.c,alias_byte_vector.cpp,dependence_smoothing_filter.f90} \
        vec/{fp_reduction_energy,ok_versioned_for_overlap}.c par/loop_independent_rows.c \
        share/false_sharing_omp_slots.c thread/join_inside_start_loop.c; do
        rm -f report.json
        GCC=gcc-11 "$TOP/testsuite/check-case" "$TOP/testsuite/cases/$case"
    done

    GCC=gcc-11 advise "$DATA/report/kernels.c" >/dev/null
    assert_has "$(strings -a out.o)" "compiler=\"$(gcc-11 -dumpfullversion)\""
    mv out.o eleven.o
    advise "$DATA/report/project/filter.c" >/dev/null
    assert_has "$("$PARADVISE" report eleven.o out.o)" "in 2 units"
}
