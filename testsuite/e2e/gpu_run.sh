# shellcheck shell=bash
# The adapters for OpenCL, on PoCL, and for libgomp's target regions.
# shellcheck source=testsuite/run_lib.sh
. "$TOP/testsuite/run_lib.sh"

marked_line() { grep -nF "/* $2 */" "$DATA/gpu/$1" | cut -d: -f1; }

test_gpu_opencl_copy_in_every_step_ranks_first() {
    export POCL_CACHE_DIR=$PWD/cache POCL_DEVICES=pthread
    "$GCC" -O1 -g "$DATA/gpu/steps.c" -lOpenCL -o steps
    local plain
    plain=$(./steps 1)
    assert_lacks "$plain" "no device"
    assert_equal "$(record --trace ./steps 60)" "$plain"
    assert_json r.json '.run.device_work | map([.name, .count, .bytes]) | sort ==
        [["copy from device", 1, 256], ["copy to device", 60, 60 * 67108864], ["kernel advance", 60, 0]]'
    assert_json r.json '.run.calls[] | select(.name == "clEnqueueNDRangeKernel") | .count == 60'
    assert_json r.json '.run.devices[0] | .busy_s > 0 and .host_wait_s > 0'
    local line
    line=$(marked_line steps.c planted)
    assert_json r.json ".findings[0] | .rule == \"gpu-transfer\" and .line == $line and .gain > 1"
    assert_json r.json "any(.run.critical_path.segments[]; .waiting and .line == $line)"
    "$PARADVISE" report --format=perfetto -o trace.json p
    assert_json trace.json '[.traceEvents[] | select(.name == "kernel advance")] | length == 60'
    assert_has "$("$PARADVISE" report p)" "kernel advance, 60 times"
    assert_has "$("$PARADVISE" report --format=html p)" '"device"'
}

test_alone_gpu_a_wait_in_every_step_starves_the_device() {
    export POCL_CACHE_DIR=$PWD/cache POCL_DEVICES=pthread
    "$GCC" -O1 -g "$DATA/gpu/round_trips.c" -lOpenCL -o round_trips
    ./round_trips 1 >/dev/null # compiles the kernel into the cache
    local starved='[.findings[] | select(.message | test("blocking calls starve")).line]'
    assert_equal "$(record ./round_trips 50000)" 50000
    assert_json r.json "$starved == [$(marked_line round_trips.c planted)]"
    assert_equal "$(record ./round_trips 50000 queued)" 50000
    assert_json r.json "$starved == []"
}

test_gpu_starting_the_driver_is_not_the_users_serial_work() {
    export POCL_CACHE_DIR=$PWD/cache POCL_DEVICES=pthread
    "$GCC" -O1 -g "$DATA/gpu/round_trips.c" -lOpenCL -o round_trips
    assert_equal "$(record ./round_trips 1)" 1
    assert_json r.json '.run.wall_s > 0.1 and all(.findings[]; (.message | test("libOpenCL") | not) and
        (.rule != "run-serial" or .function != "main"))'
}

test_gpu_opencl_without_a_driver() {
    "$GCC" -O1 "$DATA/gpu/steps.c" -lOpenCL -o steps
    mkdir none
    export OCL_ICD_VENDORS=$PWD/none
    assert_has "$(./steps 1)" "no device"
    assert_equal "$(record ./steps 1)" "$(./steps 1)"
    assert_json r.json '.run | has("devices") | not'
}

test_gpu_fallback_to_the_host_is_reported() {
    "$GCC" -O1 -g -fopenmp -foffload=disable "$DATA/gpu/regions.c" -o regions
    assert_equal "$(record ./regions)" 2
    assert_json r.json "[.findings[] | select(.rule == \"gpu-offload\")] | length == 1 and
        .[0].line == $(marked_line regions.c region) and (.[0].message | test(\"host 10 times\"))"
    OMP_TARGET_OFFLOAD=disabled record ./regions
    assert_json r.json 'all(.findings[]; .rule != "gpu-offload")'
}

test_gpu_target_bytes_follow_the_maps() {
    echo 'GOMP_4.5 { GOMP_*; };' >versions
    "$GCC" -shared -fPIC "$DATA/gpu/device.c" -Wl,--version-script,versions -o libdevice.so
    "$GCC" -O1 -g -fopenmp -foffload=disable -c "$DATA/gpu/regions.c"
    "$GCC" regions.o -foffload=disable "$PWD/libdevice.so" -o regions
    assert_equal "$(record ./regions)" 2
    assert_json r.json '.run.device_work | map([.name, .count, .bytes]) | sort ==
        [["copy from device", 10, 40000], ["copy to device", 1, 8000], ["copy to device", 10, 120000],
         ["kernel of a target region", 10, 0]]'
    assert_json r.json 'all(.findings[]; .rule != "gpu-offload")'
}
