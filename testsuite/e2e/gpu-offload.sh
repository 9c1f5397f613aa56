# shellcheck shell=bash
# The directives that gpu-offload writes, and its options.

# patched FILE FLAG...: copies the kernels here, and lets `paradvise fix` offload them.
patched() {
    cp "$DATA/gpu/$1" .
    "$PARADVISE" fix --apply --unsafe --rules=gpu-offload "$1" -- -O1 "${@:2}" &>fix.log
}

# For each directive of the C kernels, the real addresses must fill the sections from end to end.
test_gpu_maps_hold_the_addresses_touched() {
    patched kernels.c -fopenmp
    assert_equal "$(grep -c 'omp target teams' kernels.c)" 5
    awk -f "$DATA/gpu/maps.awk" kernels.c >traced.c
    "$GCC" -O0 -fsanitize=thread -c traced.c -include "$DATA/gpu/maps.h"
    "$GCC" -O1 traced.o "$DATA/gpu/maps.c" "$DATA/gpu/main.c" -lm -o traced
    assert_status 0 ./traced

    sed -i 's/map_section(TO, &b\[0\], &b\[0 + (n \* n)\]/map_section(TO, \&b[0], \&b[n]/' traced.c
    "$GCC" -O0 -fsanitize=thread -c traced.c -include "$DATA/gpu/maps.h"
    "$GCC" -O1 traced.o "$DATA/gpu/maps.c" "$DATA/gpu/main.c" -lm -o traced
    assert_status 1 ./traced
    assert_has "$OUTPUT" "outside every section"
}

needs_nvptx() {
    [[ $("$GCC" -v 2>&1) == *OFFLOAD_TARGET_NAMES=*nvptx-none* ]] ||
        skip "this GCC was built without offloading to nvptx"
}

# same_results FILE FLAG...: the patched kernels agree, built with the plugin for the host and for
# nvptx.
same_results() {
    local compiler main=$DATA/gpu/main.${1##*.}
    compiler=$(compiler_for "$1")
    "$compiler" -O1 "$DATA/gpu/$1" "$main" -lm -o plain
    with_plugin "$1" "$main" -O1 "${@:2}" -fplugin-arg-paradvise-quiet -foffload=disable -lm -o host
    assert_equal "$(OMP_NUM_THREADS=1 ./host)" "$(./plain)"
    needs_nvptx
    assert_status 0 with_plugin "$1" "$main" -O1 "${@:2}" -fplugin-arg-paradvise-quiet \
        -foffload=nvptx-none -foffload-options='-lm -misa=sm_80' -no-pie -lm -o offloaded
    assert_equal "$OUTPUT" ""
    grep -qa '\.entry .*_omp_fn' offloaded || fail "no kernel was compiled for the device"
    assert_equal "$(OMP_NUM_THREADS=1 ./offloaded)" "$(./plain)"
}

test_gpu_directives_build_for_nvptx_in_c() {
    patched kernels.c -fopenmp
    same_results kernels.c -fopenmp
}

test_gpu_directives_build_for_nvptx_in_fortran() {
    patched kernels.f90 -fopenmp
    local directives
    directives=$(sed -z 's/ &\n *!.omp& / /g' kernels.f90)
    assert_has "$directives" "map(to: a(:, 1:n), b(:, 1:n)) map(from: c(:, 1:n))"
    assert_has "$directives" "target data map(tofrom: u(:, 1:n), v(:, 2:n - 1)) if(n > 2)"
    assert_has "$directives" "x(2:"
    same_results kernels.f90 -fopenmp
}

test_gpu_directives_build_in_openacc() {
    patched kernels.f90 -fopenacc
    assert_has "$(cat kernels.f90)" "acc parallel loop collapse(2)"
    same_results kernels.f90 -fopenacc
}

# shown FLAG...: the rules that speak of a matrix product, which is left in product.c.
shown() {
    sed -n '1,/^}/p' "$TOP/testsuite/cases/gpu/gpu-offload.c" >product.c
    analysed product.c -O1 -c -fplugin-arg-paradvise-rules='par-*,gpu-*' "$@" >log || echo "failed: $(<log)"
    grep -o 'paradvise:[a-z]*-[a-z]*' log | paste -sd' '
}

test_gpu_target_is_a_sign_of_a_gpu() {
    needs_nvptx
    assert_equal "$(shown -foffload=nvptx-none)" "paradvise:gpu-offload paradvise:par-loop"
}

test_gpu_patches_follow_the_options_and_ignore_the_hosts_vectors() {
    cp "$TOP/bench/data/gpu/kernels.c" .
    offloaded() {
        "$PARADVISE" fix --unsafe --rules=gpu-offload kernels.c -- "${CASE_FLAGS[@]}" -fno-math-errno "$@" \
            2>/dev/null | grep -c '^+.*omp target teams'
    }
    assert_equal "$(offloaded)" 4
    assert_equal "$(offloaded -fplugin-arg-paradvise-gpu-link-gbs=1e6)" 6
}

test_gpu_advice_waits_for_a_sign_of_a_gpu() {
    assert_equal "$(shown)" "paradvise:par-loop"
    assert_equal "$(shown -fplugin-arg-paradvise-all)" "paradvise:par-loop paradvise:gpu-offload"
    assert_equal "$(shown -foffload=disable)" "paradvise:par-loop"
    assert_equal "$(shown -fplugin-arg-paradvise-gpu)" "paradvise:gpu-offload paradvise:par-loop"
    assert_equal "$(shown -fplugin-arg-paradvise-gpu-link-gbs=0.01)" "paradvise:par-loop"
    assert_has "$(advise product.c -fplugin-arg-paradvise-gpu=acc)" "copyout(c[0:m * n])"
    assert_has "$(advise product.c -fplugin-arg-paradvise-gpu-gops=fast)" "with a positive number"
}
