void divide(int *restrict quotient, const int *restrict a, const int *restrict b, int n)
{
    for (int i = 0; i < n; i++) /* first: vec-other "GCC says" */
        quotient[i] = a[i] / b[i];
}

void clear(int *value, int n)
{
    for (int i = 0; i < n; i++) /* forbid: vec- loop: .fate == "library-call" and .vectorized == false; */
        value[i] = 0;
}

int few(const int *value)
{
    int product = 1;
    for (int i = 0; i < 3; i++) /* forbid: vec- loop: .fate == "unrolled"; */
        product *= value[i];
    for (int i = 0; i < 100; i++) /* forbid: vec- loop: .fate == "removed"; */
        (void)value[i];
    return product;
}
