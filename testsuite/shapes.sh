# shellcheck shell=bash
# C files that are small for GCC but could make the analysis grow out of proportion.

# chain_of_calls LENGTH: small functions, each of which calls the one before it in a loop.
chain_of_calls() {
    local k
    echo 'void f0(double *a, int n) { for (int i = 0; i < n; i++) a[i] += 1; }'
    for ((k = 1; k <= $1; k++)); do
        echo "void f$k(double *a, int n) { for (int i = 0; i < n; i++) { a[i] += $k; f$((k - 1))(a + i, n); } }"
    done
}

# callers_of_a_helper COUNT [loop]: each function calls a helper of 40 terms eight times.
callers_of_a_helper() {
    local k terms calls
    terms=$(for k in {1..40}; do echo -n " + a[$k] * (x + $k)"; done)
    calls=$(printf ' + helper(a + i + %d, x + K)' {1..8})
    echo "double helper(const double *a, double x) { return $terms; }"
    for ((k = 1; k <= $1; k++)); do
        echo "void f$k(double *b, double *a, double x, int i, int n) { ${2:+for (; i < n; i++)} b[i] = ${calls//K/$k}; }"
    done
}

# deep_nests COUNT DEPTH: each function is a nest that updates the same array at every level.
deep_nests() {
    local k level index
    for ((k = 1; k <= $1; k++)); do
        echo "void f$k(double *a, int n) {"
        for ((level = 1, index = 0; level <= $2; level++)); do
            index+=" + $((2 * level + k)) * i$level"
            echo "for (int i$level = 0; i$level < n; i$level++) { a[$index] += a[3 * ($index) + 1];"
        done
        printf '}%.0s' $(seq 0 "$2")
        echo
    done
}
