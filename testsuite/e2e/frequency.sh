# shellcheck shell=bash
# Without a profile, findings rank by how often the call graph comes to them.

# sweep NAME: a function with one parallel loop, on one line.
sweep() { echo "void $1(double *restrict a, int n) { for (int i = 0; i < n; i++) a[i] = __builtin_sin(a[i]); }"; }

# ranked FILE...: the functions with advice to share out a loop, best first.
ranked() {
    "$PARADVISE" report --all --rules=par-loop --format=json "$@" | jq -r '[.findings[].function] | join(" ")'
}

test_a_loop_inside_loops_of_known_length_is_shown_like_its_twin() {
    local printed
    printed=$(with_plugin "$DATA/report/hot_twin.c" "${CASE_FLAGS[@]}" -c 2>&1 | grep paradvise:par-loop)
    assert_equal "$(cut -d: -f2 <<<"$printed" | grep -x '7\|15' | paste -sd' ')" "7 15"
}

test_calls_from_other_units_pointers_and_cycles_set_the_order() {
    { sweep once && sweep through_pointer && sweep in_cycle && sweep each_step; } >kernels.c
    cat >main.c <<'END'
void once(double *, int), through_pointer(double *, int), in_cycle(double *, int), each_step(double *, int);
void (*method)(double *, int) = through_pointer;
double field[1000];
void descend(int depth) { if (depth) descend(depth - 1), descend(depth - 1); in_cycle(field, 1000); }
int main(void)
{
    once(field, 1000);
    for (int i = 0; i < 10; i++) method(field, 1000);
    for (int i = 0; i < 100; i++) descend(3);
    for (int i = 0; i < 100000; i++) each_step(field, 1000);
}
END
    for unit in kernels main; do advise $unit.c >/dev/null && mv out.o $unit.o; done
    assert_equal "$(ranked kernels.o)" "once through_pointer in_cycle each_step"
    assert_equal "$(ranked kernels.o main.o)" "each_step in_cycle through_pointer once"
}

test_a_unit_orders_its_own_output_by_the_calls_that_it_inlined() {
    { sweep set_up && sweep step; } >unit.c
    echo 'void run(double *a, int n) { set_up(a, n); for (int t = 0; t < 50; t++) step(a, n); }' >>unit.c
    assert_equal "$(advise unit.c | grep paradvise:par-loop | cut -d: -f2 | paste -sd' ')" "2 1"
}
