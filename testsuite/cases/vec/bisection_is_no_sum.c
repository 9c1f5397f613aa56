// 'first' is chosen by a comparison, not added up, so no scan algorithm applies.
long tax_bracket(const double *threshold, long brackets, double income)
{
    long first = 0;
    for (long span = brackets, last = brackets; span > 1; span = last - first) { // expect: vec-dependence "only another algorithm"
        long middle = first + span / 2;
        if (income < threshold[middle]) last = middle;
        else first = middle;
    }
    return first;
}
