/* Conjugate gradients on a sparse matrix in compressed rows. */
struct matrix {
    int rows;
    int *start, *column;
    double *value;
};

struct matrix *matrix_of_grid(int side);
void matrix_apply(const struct matrix *a, const double *x, double *y);

double dot(int n, const double *x, const double *y);
void add_scaled(int n, double a, const double *x, double *y);
void scale_and_add(int n, double a, const double *x, double *y);

double solve(const struct matrix *a, const double *b, double *x, int iterations);
