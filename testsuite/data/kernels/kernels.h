enum { LONGEST_LINE = 512 };

struct sparse {
    int rows;
    int *start, *column;
    double *value;
};

#ifdef __cplusplus
extern "C" {
#else
void matrix_product(int n, int m, int p, double *c, const double *a, const double *b);
void rank_update(int n, int m, double c[n][n], double a[n][m]);
void transposed_product(int n, int m, double a[n][m], const double *x, double *y);
void triangular_solve(int n, int sides, const double *lower, double *x, int stride);
void lu(int n, double a[n][n]);
void cholesky(int n, double *a);
void covariance(int n, int m, double data[n][m], double cov[m][m], double *mean);
void sparse_product(const struct sparse *a, const double *x, double *y);
double frobenius_norm(int n, int m, double **rows);

void jacobi(int steps, int n, double *now, double *next);
void wave(int steps, int n, double **height, double **speed);
void adi(int steps, int n, double u[n][n]);
void relax_odd_rows(int n, double *u);
void histogram(long count, const double *sample, int bins, long *tally);

void run_fortran_kernels(int n, double *a, double *b, double *c);
#endif
void run_cxx_kernels(int n, const double *a, const double *b);
void show(const char *name, const double *values, int count);
#ifdef __cplusplus
}
#endif
