/* For library.c alone. */
#ifndef PARADVISE_LIBRARY_TABLE_H
#define PARADVISE_LIBRARY_TABLE_H

#include "analysis/library/library.h"

/* The first row that lists a name is the function's. The last row has no names. */
extern const struct library_function library_table[];

#endif
