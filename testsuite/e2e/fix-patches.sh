# shellcheck shell=bash
# The patches of `paradvise fix`: each kind is made, is graded rightly, and keeps the results.

FLAGS=(-O3 -march=x86-64-v3 -fopenmp -pthread)

# fix_case CASE GRADE TEXT...: the case gets a patch of that grade, and then holds each TEXT.
fix_case() {
    local file text
    file=$(basename "$1")
    cp "$TOP/testsuite/cases/$1" .
    assert_status 0 "$PARADVISE" fix --apply "$file" -- "${FLAGS[@]}"
    if [[ $2 == unsafe ]]; then
        assert_has "$OUTPUT" "needs --unsafe"
        assert_status 0 "$PARADVISE" fix --apply --unsafe "$file" -- "${FLAGS[@]}"
        assert_has "$OUTPUT" "(unsafe: "
    fi
    for text in "${@:3}"; do assert_has "$(cat "$file")" "$text"; done
}

# check_rewrites FILE: testsuite/data/fix/rewrites.c, under that name.
check_rewrites() {
    local line title compiler
    compiler=$(compiler_for "$1")
    cp "$DATA/fix/rewrites.c" "$1"
    "$compiler" "${FLAGS[@]}" "$1" -o before
    assert_status 0 "$PARADVISE" fix --apply --rules='vec-*' "$1" -- "${FLAGS[@]}" -Wall -Werror
    while IFS=: read -r line title; do
        assert_has "$OUTPUT" "$1:$line: proved: $title"
    done < <(grep -n '/\* patch: ' "$DATA/fix/rewrites.c" | sed 's/:.*patch: /:/; s/ \*\///')
    assert_has "$OUTPUT" "10 patches proved"
    assert_equal "$(grep -c '/\* patch: ' "$1")" 10
    "$compiler" "${FLAGS[@]}" "$1" -o after
    cmp <(./before) <(./after)
}

test_each_rewrite_in_c() {
    check_rewrites loops.c
}

test_each_rewrite_in_cxx() {
    check_rewrites loops.cpp
}

test_safe_patches_change_no_bit() {
    "$DATA/fix/property" 1 40 -O3 -march=x86-64-v3 -fopenmp-simd >summary
    (($(grep -c ': proved: ' summary) >= 6)) || fail "too few patches to tell: $(cat summary)"
}

test_small_edits_for_vectors() {
    fix_case vec/alias_too_many_pointers.c unsafe "float *restrict front" "/* Assumes that 'front'"
    fix_case vec/trip_count_bound_in_struct.c unsafe "const int i_end = s->length;"
    fix_case vec/index_type_unsigned_offset.c unsafe "for (unsigned long i = 0;"
    fix_case vec/fp_reduction_energy.c unsafe "omp simd reduction(+:total)" "rounding may change"
    fix_case vec/control_flow_soft_limiter.c unsafe "out[i] = pick_float(in[i] > knee, "
    assert_has "$OUTPUT" "flag: the flag -fno-trapping-math vectorizes it"
}

test_small_edits_for_threads() {
    fix_case par/loop_independent_columns.f90 safe 'omp parallel do'
    fix_case par/reduction_area_under_curve.c unsafe "reduction(+:"
    fix_case par/imbalance_triangular_pairs.c safe "#pragma omp parallel for schedule("
    assert_lacks "$(cat imbalance_triangular_pairs.c)" "schedule(static)"
    fix_case share/false_sharing_worker_structs.c unsafe "struct __attribute__((aligned(64))) worker" \
        "no other file uses 'struct worker'"
    fix_case share/false_sharing_omp_slots.c unsafe "subtotal[me] = own_subtotal;" "omp barrier"
    fix_case thread/sched_policy_ignored.c unsafe "(&attr, PTHREAD_EXPLICIT_SCHED);"
}

test_overlap_and_fusion_make_a_rewrite_unsafe() {
    cat >k.c <<'EOF'
void pointers(float *a, float *b, int n)
{
    for (int i = 0; i < n; i++) {
        a[i] += 1;
        b[i] += a[i + 1];
    }
}
void products(float *restrict a, float *restrict b, float *restrict c, int n)
{
    float last = 0;
    for (int i = 0; i < n; i++) {
        float product = b[i] * c[i];
        a[i] = product + last;
        last = product;
    }
}
EOF
    assert_status 0 "$PARADVISE" fix --rules='vec-*' k.c -- "${FLAGS[@]}"
    assert_has "$OUTPUT" "0 patches proved, 2 more to try with --unsafe"
    assert_status 0 "$PARADVISE" fix --rules='vec-*' k.c -- "${FLAGS[@]}" -ffp-contract=off
    assert_has "$OUTPUT" "k.c:11: proved"
    assert_status 0 "$PARADVISE" fix --rules='vec-*' --unsafe k.c -- "${FLAGS[@]}"
    assert_has "$OUTPUT" "+    /* Assumes that '"
    assert_has "$OUTPUT" "+    /* Rounding may change"
}

test_macros_and_directives_are_left_alone() {
    cat >k.c <<'EOF'
float a[999], b[999];
#define BOTH(i) a[i] += 1; b[i] += a[i + 1]
#define EACH(i) for (int i = 0; i < n; i++)
void in_macro(int n)
{
    for (int i = 0; i < n; i++) { BOTH(i); }
    EACH(i) { a[i] += 1; b[i] += a[i + 1]; }
    for (int i = 0; i < n; i++) {
        a[i] += 1;
#ifdef TRACE
        b[i] = a[i];
#endif
        b[i] += a[i + 1];
    }
}
EOF
    assert_status 0 "$PARADVISE" fix --unsafe --rules='vec-*' k.c -- "${FLAGS[@]}"
    assert_has "$OUTPUT" "k.c:6: left alone: its text comes from a macro"
    assert_has "$OUTPUT" "k.c:7: left alone: its text comes from a macro"
    assert_has "$OUTPUT" "k.c:8: left alone: it holds a preprocessor directive"
    assert_has "$OUTPUT" "0 patches proved"
}

test_padding_needs_an_allocation_that_grows_with_it() {
    sed 's/^struct worker workers\[4\];/#include <stdlib.h>/
        s/^    pthread_t id\[4\];/& struct worker *workers = malloc(4 * sizeof *workers);/' \
        "$TOP/testsuite/cases/share/false_sharing_worker_structs.c" >sized.c
    sed 's/4 \* sizeof \*workers/64/' sized.c >by_hand.c
    assert_status 0 "$PARADVISE" fix --apply sized.c by_hand.c -- "${FLAGS[@]}"
    assert_has "$(cat sized.c)" "long first, matches; char cache_line_padding[64]; };"
    assert_lacks "$(cat by_hand.c)" "padding"
}

test_fortran_in_fixed_form_gets_a_reduction() {
    printf '      %s\n' 'real function top(a, n)' 'real a(n), s' 's = 1' 'do i = 1, n' \
        '   s = s * a(i)' 'end do' 'top = s' 'end' >top.f
    assert_status 0 "$PARADVISE" fix --apply --unsafe --rules='vec-*' top.f -- "${FLAGS[@]}"
    assert_has "$(cat top.f)" $'s = 1\n! Combines'
    assert_has "$(cat top.f)" $'\n!$omp simd reduction(*:s)\n      do i'
}

test_loops_over_vectors() {
    fix_case vec/alias_byte_vector.cpp safe "auto *pixels_data = pixels.data();"
}

test_a_rewrite_respects_what_is_around_the_loop() {
    cat >k.c <<'EOF'
int lowest(const int *v, int n, int wanted)
{
    int at = 0;
    if (wanted)
        for (int i = 1; i < n; i++) {
            if (v[i] < v[at])
                at = i;
        }
    else
        at = -1;
    return at;
}
float cube[8][64][64];
void sweep(int n)
{
#pragma omp parallel for collapse(2)
    for (int p = 0; p < 8; p++)
        for (int i = 0; i < n; i++)
            for (int j = 1; j < n; j++)
                cube[p][j][i] += cube[p][j - 1][i];
}
int main(void) { return lowest((int[]){4, 2}, 1, 1) != 0 || lowest((int[]){4, 2}, 2, 0) != -1; }
EOF
    assert_status 0 "$PARADVISE" fix --apply --rules='vec-*' k.c -- "${FLAGS[@]}"
    assert_has "$OUTPUT" "k.c:5: proved: find the extreme value"
    assert_has "$OUTPUT" "1 patch proved"
    "$GCC" "${FLAGS[@]}" k.c -o k
    ./k
}

# check_whole_programs LANGUAGE
check_whole_programs() {
    local patched changed names
    read -r _ patched changed names < <("$DATA/fix/programs/property" "$1" 2 60 -O1)
    ((patched >= 8)) || fail "too few patches to tell: $patched"
    ((changed == 0)) || fail "safe patches changed $names"
}

test_safe_patches_change_no_program_in_c() { check_whole_programs c; }
test_safe_patches_change_no_program_in_cxx() { check_whole_programs cpp; }
test_safe_patches_change_no_program_in_fortran() { check_whole_programs f90; }
