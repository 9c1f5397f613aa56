// Rows of a compressed matrix are disjoint if 'first' never falls.
void scale_rows(int rows, const int *restrict first, const double *restrict by, double *restrict entry)
{
    for (int r = 0; r < rows; r++) // loop: .parallel == "assuming";
        for (int e = first[r]; e < first[r + 1]; e++)
            entry[e] *= by[r];
}
