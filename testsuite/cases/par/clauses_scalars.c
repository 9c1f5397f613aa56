/* Every way of scoping a scalar. */
enum { N = 1000000 };
double x[N], y[2 * N], shared_temporary, grand_total;
int flag[N];

double last_value(int *count)
{
    double t = 0;
    int i;
    for (i = 0; i < N; i++) { /* loop: .clauses == "lastprivate(t, i)"; */
        t = x[i] * 2;
        y[i] = t;
    }
    *count = i;
    return t;
}

double may_never_run(int n)
{
    double t = 1;
    for (int i = 0; i < n; i++) /* loop: .clauses == "firstprivate(t) lastprivate(t)"; */
        t = x[i];
    return t;
}

int last_match(void)
{
    int at = -1;
    for (int i = 0; i < N; i++) /* loop: .clauses == "lastprivate(conditional:at)"; */
        if (x[i] < 0)
            at = i;
    return at;
}

void second_counters(int stride)
{
    int k = 0;
    for (int i = 0; i < N; i++) { /* loop: .clauses == "linear(k:2)"; */
        y[k] = x[i];
        k += 2;
    }
    double *p = y;
    for (int i = 0; i < N; i++) /* loop: .clauses == "linear(p:1)"; */
        *p++ = x[i];
    for (int i = 0; i < N; i++) { /* loop: .clauses == "linear(k:stride)"; */
        flag[i] = k;
        k += stride;
    }
}

void packs(void)
{
    int k = 0;
    for (int i = 0; i < N; i++) /* loop: .parallel == "no"; */
        if (flag[i])
            y[k++] = x[i];
}

double operators(void)
{
    double product = 1, least = 1e9, most = 0;
    int all = 1, any = 0, bits = 0, mask = -1, parity = 0;
    for (int i = 0; i < N; i++) /* loop: .clauses == "reduction(*:product)"; */
        product *= x[i];
    for (int i = 0; i < N; i++) { /* loop: .clauses == "reduction(min:least) reduction(max:most)"; */
        least = x[i] < least ? x[i] : least;
        if (x[i] > most)
            most = x[i];
    }
    for (int i = 0; i < N; i++) /* loop: .clauses == "reduction(&&:all)"; */
        all = all && x[i] > 0;
    for (int i = 0; i < N; i++) /* loop: .clauses == "reduction(||:any)"; */
        any = any || x[i] > 0;
    for (int i = 0; i < N; i++) { /* loop: .clauses == "reduction(|:bits) reduction(&:mask) reduction(^:parity)"; */
        bits |= flag[i];
        mask &= flag[i];
        parity ^= flag[i];
    }
    return product + least + most + all + any + bits + mask + parity;
}

long counts_a_triangle(int n)
{
    long count = 0;
    for (int i = 0; i < n; i++) /* loop: .clauses | startswith("reduction(+:count)"); */
        for (int j = 0; j < i; j++)
            count++;
    return count;
}

void in_memory(double *restrict sum)
{
    for (int i = 0; i < N; i++) { /* loop: .clauses == "lastprivate(shared_temporary)"; */
        shared_temporary = x[i];
        y[i] = shared_temporary * shared_temporary;
    }
    for (int i = 0; i < N; i++) /* loop: .clauses == "reduction(+:grand_total)"; */
        grand_total += x[i];
    for (int i = 0; i < N; i++) /* loop: .clauses == "reduction(+:sum[:1])"; */
        *sum += x[i];
}

void through_a_pointer(void)
{
    double t, *p = &t;
    for (int i = 0; i < N; i++) { /* loop: .parallel == "no"; */
        *p = x[i];
        y[i] = t;
    }
}

static void halve(double value, double *half)
{
    *half = value / 2;
}

void out_parameter(void)
{
    double half;
    for (int i = 0; i < N; i++) { /* loop: .clauses == "private(half)"; */
        halve(x[i], &half);
        y[i] = half;
    }
}

void partly_set(void)
{
    struct {
        double scale, value;
    } point = {2, 0};
    for (int i = 0; i < N; i++) { /* loop: .clauses == "firstprivate(point)"; */
        point.value = x[i];
        y[i] = point.value * point.scale;
    }
}

static double kept;

static double with_kept(double value)
{
    kept = value;
    return kept * 2;
}

void a_callee_names_it(void)
{
    for (int i = 0; i < N; i++) /* loop: .parallel == "assuming" and .clauses == ""; */
        y[i] = with_kept(x[i]);
    for (int i = 0; i < N; i++) { /* loop: .parallel == "assuming" and .clauses == ""; */
        static double inside;
        inside = x[i];
        y[i] = inside;
    }
}

void counts_through_a_nest(int n, int m)
{
    int k = 0;
    for (int i = 0; i < n; i++) /* loop: .clauses == "linear(k:(m > 0 ? m : 0))"; */
        for (int j = 0; j < m; j++)
            y[k++] = i;
}
