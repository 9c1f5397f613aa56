/* The rules by which the compiler reads a file's text. All zero is C or C++. */
#ifndef PARADVISE_DIALECT_H
#define PARADVISE_DIALECT_H

#include <stdbool.h>

struct dialect {
    bool fortran, fixed_form;
    bool ignores_cr;  /* gfortran does; for the preprocessor a lone CR ends a line */
    bool conditional; /* a Fortran line that begins with "!$ " is code */
    int line_length;  /* of Fortran code; 0 if there is no limit */
};

#endif
