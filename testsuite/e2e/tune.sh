# shellcheck shell=bash
# `paradvise tune`. No verdict here rests on real speed: each run command sleeps for as long as
# something is missing from the program or its sources.

export OMP_WAIT_POLICY=passive
unset OMP_NUM_THREADS

# A project in ./project, with a hot loop in a header, and one whose callee is in another file.
wave() {
    (($(nproc) > 1)) || skip "threads are not tried on one CPU"
    cp -r "$DATA/tune/wave" project
    cd project || return
}

# until_threaded PROGRAM: a run command.
until_threaded() {
    echo "$1; for f in advance.c blend.h; do grep -q 'omp parallel' \$f || sleep 0.4; done"
}

state_of() { find "$1" -type f -printf '%p %T@ ' -exec cksum {} \; | sort; }

# tune STATUS ARG...: leaves the diff in ../diff, the outcome in ../json and the rest in $OUTPUT.
tune() {
    local status=0
    OUTPUT=$("$PARADVISE" tune -o ../json "${@:2}" 2>&1 >../diff) || status=$?
    ((status == $1)) || fail "tune exited with $status, not $1: $OUTPUT"
}

assert_both_loops_are_kept() {
    assert_json ../json '[.patches[] | select(.kept) | "\(.file):\(.line)"] |
        contains(["advance.c:5", "blend.h:5"])'
    assert_json ../json '.flags == ["-fopenmp"] and .speedup > 1'
}

test_tune_patches_a_built_make_project_and_leaves_it_as_it_was() {
    wave
    make -s
    local before
    before=$(state_of .)
    tune 0 --rules='par-*' --build=make --run="$(until_threaded ./wave)"
    assert_equal "$(state_of .)" "$before"
    assert_both_loops_are_kept
    assert_json ../json '.format == 1 and .environment == {} and .builds <= 3'
    assert_has "$OUTPUT" "Put them at the end of CFLAGS (Makefile:2), and give them to the link too"
    assert_has "$OUTPUT" "at 95% confidence"
    assert_has "$OUTPUT" "used * s"
    assert_lacks "$(cat ../diff)" Assumes
    local wanted
    wanted=$(./wave | head -1)
    patch -sp1 <../diff
    make -sB CC="$GCC -fopenmp"
    assert_equal "$(./wave | head -1)" "$wanted"
}

test_tune_builds_in_a_configured_cmake_folder() {
    wave
    printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(wave C)' \
        'add_executable(wave main.c advance.c damp.c)' >CMakeLists.txt
    cmake -S . -B build -DCMAKE_C_COMPILER="$GCC" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C_FLAGS="-ffile-prefix-map=$PWD=. -s" >/dev/null
    cmake --build build >/dev/null
    local before
    before=$(state_of build)
    tune 0 --apply --rules='par-*' --build="cmake --build '$PWD/build'" \
        --run="$(until_threaded "'$PWD/build/wave'")"
    assert_equal "$(state_of build)" "$before"
    assert_both_loops_are_kept
    assert_has "$OUTPUT" "add_link_options(-fopenmp)"
    assert_has "$(cat blend.h)" "#pragma omp parallel for"
    assert_equal "$(cat ../diff)" ""
}

test_tune_builds_with_meson() {
    wave
    printf '%s\n' "project('wave', 'c')" "executable('wave', 'main.c', 'advance.c', 'damp.c')" >meson.build
    CC=$GCC meson setup --buildtype=release build >/dev/null
    ninja -C build >/dev/null
    tune 0 --rules='par-*' --build='ninja -C build' --run="$(until_threaded build/wave)"
    assert_both_loops_are_kept
    assert_has "$OUTPUT" "add_project_link_arguments('-fopenmp', language: 'c')"
}

test_tune_finds_the_patch_that_changes_a_result_on_other_threads() {
    wave
    # shellcheck disable=SC2016 # the run command's shell expands it
    tune 0 --rules='par-*' --build=make \
        --run='./wave; grep -q omp advance.c || sleep 1.2
            if grep -q omp blend.h; then printf %s "$OMP_NUM_THREADS"; else sleep 0.5; fi'
    assert_json ../json '[.patches[] | select(.kept) | .file] - ["main.c"] == ["advance.c"]'
    assert_has "$OUTPUT" "Hot loops that were left"
    assert_json ../json '.left[] | select(.file == "blend.h") | .reasons[0] |
        test("on [0-9]+ threads, the program.s output changes")'
}

test_tune_notices_a_build_that_ignores_the_patches() {
    wave
    # shellcheck disable=SC2016 # the build command's shell expands it
    tune 0 --rules='par-*' --run="$(until_threaded ./wave)" \
        --build='make $(test -f wave && echo -o main.o -o advance.o)'
    assert_json ../json '.speedup == 1 and (.patches | every(.kept | not))'
    assert_has "$OUTPUT" "what ran was not built from the patched advance.c"
    assert_equal "$(cat ../diff)" ""
}

test_tune_times_flags_and_settings_and_keeps_them_safe() {
    wave
    # shellcheck disable=SC2016 # the run command's shell expands it
    tune 0 --rules=build-target --build=make \
        --run='./wave; grep -qa "ffp-contract=off" wave || sleep 0.5'
    assert_json ../json '.flags == ["-march=native", "-ffp-contract=off"] and .patches == []'
    assert_has "$OUTPUT" "runs only on CPUs"

    # shellcheck disable=SC2016 # the run command's shell expands it
    tune 0 --rules=thread-affinity,build-vectorizer-off \
        --build="make CC='$GCC -fopenmp -ffast-math'" \
        --run='./wave; test "$OMP_PROC_BIND" || sleep 0.5'
    assert_json ../json '.flags == [] and .environment == {OMP_PROC_BIND: "true"}'
    assert_has "$OUTPUT" "-O3 needs --unsafe"
}

test_tune_wakes_no_code_without_unsafe() {
    wave
    printf '#ifdef _OPENMP\nint threaded;\n#endif\n' >>damp.c
    printf '#ifdef __AVX2__\nint wide;\n#endif\n' >>blend.h
    tune 0 --rules='par-*,build-target' --build=make --run=./wave
    assert_has "$OUTPUT" "needs --unsafe: blend.h has other code for other CPUs"
    assert_json ../json '.flags == [] and .builds == 1'
    assert_has "$OUTPUT" "also wakes the OpenMP code in damp.c"
}

test_tune_keeps_fortran_arrays_off_the_stack() {
    wave
    cp "$DATA/tune/openmp_moves_array_to_stack.f90" big.f90
    assert_has "$(analysed big.f90 -O2 -c)" "such as 'a' (15 MiB) to the stack"
    assert_lacks "$(analysed big.f90 -O2 -fopenmp -c)" "to the stack"
    ulimit -s 8192
    tune 0 --unsafe --tolerance=1e-12 --rules='par-*' --build="$GFORTRAN -O2 big.f90 -o big" \
        --run='./big; grep -q "omp parallel" big.f90 || sleep 0.6'
    assert_json ../json '.flags == ["-fopenmp", "-fmax-stack-var-size=65536"]'
}

test_tune_patches_a_flat_profile_in_one_batch() {
    wave
    cp "$DATA/speed/flat_profile.c" flat.c
    # shellcheck disable=SC2016 # the run command's shell expands it
    tune 0 --rules='par-*' --build="$GCC -O2 flat.c -o flat" \
        --run='./flat 200000; test "$(grep -c "pragma omp parallel" flat.c)" = 20 || sleep 1.5'
    assert_json ../json '([.patches[] | select(.kept)] | length) == 20 and .builds <= 3'
}

test_tune_keeps_to_its_budget() {
    wave
    local start=$SECONDS
    tune 0 --budget=8 --rules='par-*' --build='! grep -q omp advance.c || sleep 1000; make' --run=./wave
    ((SECONDS - start < 20)) || fail "it took $((SECONDS - start)) s"
    assert_json ../json '.budget_spent and .speedup == 1'
    tune 0 --budget=0.5 --build='sleep 100' --run=./wave
    assert_json ../json '.budget_spent and .speedup == 1 and .patches == []'
}

test_tune_refuses_bad_input_and_changes_nothing() {
    wave
    mkdir ../temporary
    local before case build run
    before=$(state_of .)
    export TMPDIR=$PWD/../temporary
    for case in "make none|./wave|the build command exited with status 2" \
        "true|./wave|compiled nothing" "make|./wave; exit 3|exited with status 3" \
        "make|sleep 100|did not finish within 5 s" "make|echo 1|runs no program" \
        "make|./wave >/dev/null|prints none"; do
        IFS='|' read -r build run _ <<<"$case"
        tune 2 --apply --unsafe --timeout=5 --build="$build" --run="$run"
        assert_has "$OUTPUT" "${case##*|}"
    done
    # shellcheck disable=SC2016 # the build command's shell expands it
    tune 143 --apply --build='make; kill $PPID; sleep 100' --run=./wave
    for case in "--budget=0|number of seconds" "--ignore=(|regular expression" \
        "--tolerance=2|such as 1e-9" "-ogone/json|cannot write" "extra|no argument"; do
        tune 2 --build=make --run=./wave "${case%|*}"
        assert_has "$OUTPUT" "${case#*|}"
    done
    assert_equal "$(state_of .)$(ls -A ../temporary)" "$before"
}

test_tune_reports_a_full_disk() {
    wave
    mkdir ../small
    unshare -rm mount -t tmpfs none ../small 2>/dev/null || skip "no file system can be mounted here"
    local before size
    before=$(state_of .)
    for size in 8k 100k; do
        # shellcheck disable=SC2016 # the inner shell expands it
        TMPDIR=$PWD/../small assert_status 2 unshare -rm sh -c \
            'mount -t tmpfs -o size=$0 none ../small && exec "$@"' "$size" \
            "$PARADVISE" tune --apply --build=make --run=./wave
        assert_has "$OUTPUT" "before any change, "
    done
    assert_equal "$(state_of .)" "$before"
}

test_tune_builds_with_autotools_and_fortran_modules() {
    wave
    mkdir ../auto
    cp "$DATA"/tune/auto/* ../auto
    cd ../auto || return
    { autoreconf -i && ./configure FC="$GFORTRAN" && make; } >/dev/null 2>&1
    tune 0 --rules='par-*' --build='make && rm field.mod' \
        --run='./relax; grep -q "omp parallel" sweep.f90 || sleep 0.6'
    assert_json ../json '[.patches[] | select(.kept) | .file] | contains(["sweep.f90"])'
    assert_has "$OUTPUT" "FCFLAGS='-g -O2 -fopenmp'"
}

# With so many threads, each short entry costs far more than the long ones save.
test_tune_leaves_short_entries_of_a_loop_to_one_thread() {
    wave
    cp "$DATA/tune/levels.c" .
    OMP_NUM_THREADS=64 tune 0 --rules='par-*' --build="$GCC -O2 levels.c -o levels" \
        --run='./levels; grep -q "if(" levels.c || sleep 1'
    assert_has "$(cat ../diff)" "+    #pragma omp parallel for if(n > 4096)"
}
