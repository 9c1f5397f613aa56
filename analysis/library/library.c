#include "analysis/library/library.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define MATH(cost)                                                                                 \
    {                                                                                              \
        LIBRARY_MATH, "", cost, false, false                                                       \
    }
#define MATH_ERRNO(cost)                                                                           \
    {                                                                                              \
        LIBRARY_MATH, "", cost, true, false                                                        \
    }
#define INSTRUCTION                                                                                \
    {                                                                                              \
        LIBRARY_MATH, "", 1, false, true                                                           \
    }
#define MEMORY(arguments, cost)                                                                    \
    {                                                                                              \
        LIBRARY_MEMORY, arguments, cost, false, false                                              \
    }
#define KIND(kind, cost)                                                                           \
    {                                                                                              \
        kind, "", cost, false, false                                                               \
    }

/* Names are separated by spaces and may hold `*`. A name in `floating` also covers its forms with
   the suffixes f and l. */
struct row {
    const char *scope, *names;
    struct library_function function;
};

static const struct row floating[] = {
    {"", "sqrt", {LIBRARY_MATH, "", 12, true, true}},
    {"", "fabs copysign fma", INSTRUCTION},
    {"",
     "fmin fmax floor ceil trunc round rint nearbyint ifloor iceil iround lround lrint llround "
     "lfloor lceil "
     "isnan isinf isfinite isinf_sign signbit creal cimag conj",
     MATH(2)},
    {"",
     "exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan asin acos atan2 sinh cosh asinh acosh "
     "atanh hypot fmod remainder erfc tgamma ldexp scalbn fdim j0 j1 y0 y1",
     MATH_ERRNO(30)},
    {"", "pow", MATH_ERRNO(60)},
    {"",
     "atan tanh cbrt erf logb ilogb nextafter powi cabs carg cexp cexpi clog csqrt cpow csin ccos",
     MATH(30)},
    {"", "frexp modf", MEMORY("-w", 10)},
    {"", "sincos", MEMORY("-ww", 40)},
};

static const struct row others[] = {
    {"", "abs labs llabs", INSTRUCTION},
    {"",
     "popcount* clz* ctz* ffs* bswap* parity* toupper tolower __ctype_b_loc __ctype_to*_loc "
     "_gfortran_pow_* _gfortran_erfc_scaled_* _gfortran_ishftc*",
     MATH(2)},
    {"", "memcpy memmove mempcpy __memcpy_chk __memmove_chk", MEMORY("wrn", 50)},
    {"", "memset __memset_chk", MEMORY("w-n", 50)},
    {"", "memcmp strncmp", MEMORY("rrn", 30)},
    {"", "strlen strnlen atoi atol atof", MEMORY("r", 30)},
    {"", "strcmp strcasecmp strspn strcspn", MEMORY("rr", 30)},
    {"", "strcpy", MEMORY("wr", 30)},
    {"", "rand_r erand48 nrand48 jrand48", MEMORY("m", 10)},
    {"", "malloc calloc aligned_alloc memalign valloc alloca alloca_with_align",
     KIND(LIBRARY_ALLOCATE, 50)},
    {"", "free", KIND(LIBRARY_FREE, 50)},
    {"",
     "printf fprintf vprintf vfprintf __printf_chk __fprintf_chk puts fputs putchar putc fputc "
     "fwrite "
     "fread fgets fgetc getc getchar scanf fscanf __isoc99_*scanf fflush fopen fclose perror read "
     "write "
     "_gfortran_st_* _gfortran_transfer_*",
     KIND(LIBRARY_IO, 500)},
    {"std::basic_ostream", "*", KIND(LIBRARY_IO, 500)},
    {"std::basic_istream", "*", KIND(LIBRARY_IO, 500)},
    {"std", "__ostream_insert endl flush", KIND(LIBRARY_IO, 500)},
    {"",
     "rand random drand48 lrand48 mrand48 srand srandom strtok localtime gmtime time clock "
     "__errno_location "
     "_gfortran_random_* _gfortran_arandom_* _gfortran_rand",
     KIND(LIBRARY_STATE, 30)},
    {"", "pthread_* thrd_* mtx_* cnd_* sem_* omp_* GOMP_* sched_* __atomic_* __sync_*",
     KIND(LIBRARY_SYNCHRONIZE, 20)},
    {"std::thread", "*", KIND(LIBRARY_SYNCHRONIZE, 20)},
    {"std::jthread", "*", KIND(LIBRARY_SYNCHRONIZE, 20)},
    {"std", "async", KIND(LIBRARY_SYNCHRONIZE, 20)},
    {"std::future", "*", KIND(LIBRARY_SYNCHRONIZE, 20)},
    {"std::__basic_future", "wait", KIND(LIBRARY_SYNCHRONIZE, 20)},
};

static bool lists(const char *names, const char *name, size_t length)
{
    while (*names) {
        size_t size = strcspn(names, " ");
        if (memchr(names, '*', size)) {
            char pattern[32] = "";
            memcpy(pattern, names, size);
            if (fnmatch(pattern, name, 0) == 0)
                return true;
        } else if (size == length && memcmp(names, name, size) == 0) {
            return true;
        }
        names += size + (names[size] == ' ');
    }
    return false;
}

static const struct library_function *search(const struct function *function)
{
    static const struct library_function allocate = KIND(LIBRARY_ALLOCATE, 50),
                                         release = KIND(LIBRARY_FREE, 50);
    const char *name = function->name;
    size_t length = strlen(name);
    /* Old code declares library functions itself, and gfortran declares its own. */
    bool is_libraries = function->system || !function->blocks.count;
    if (!is_libraries || !length)
        return NULL;
    if (!*function->scope && !function->blocks.count && strncmp(name, "operator new", 12) == 0)
        return &allocate;
    if (!*function->scope && !function->blocks.count && strncmp(name, "operator delete", 15) == 0)
        return &release;
    for (const struct row *row = floating; row < floating + COUNT_OF(floating); row++)
        if (!*function->scope && function->system &&
            (lists(row->names, name, length) ||
             (strchr("fl", name[length - 1]) && lists(row->names, name, length - 1))))
            return &row->function;
    for (const struct row *row = others; row < others + COUNT_OF(others); row++)
        if (strcmp(row->scope, function->scope) == 0 && lists(row->names, name, length) &&
            (function->system || row->function.kind >= LIBRARY_IO || *name == '_'))
            return &row->function;
    return NULL;
}

const struct library_function *library_find(const struct function *function)
{
    if (function && !function->library_searched) {
        struct function *cache = (struct function *)function;
        cache->library = search(function);
        cache->library_searched = true;
    }
    return function ? function->library : NULL;
}

static const char *without_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

enum bulk library_bulk(const struct function *function)
{
    if (!function)
        return BULK_NONE;
    if (lists("*sort *Sort qsort_r", function->name, strlen(function->name)))
        return BULK_SORT;
    if (lists("*svd *SVD *cholesky *Cholesky", function->name, strlen(function->name)))
        return BULK_CUBIC;
    const char *name = without_prefix(without_prefix(function->name, "cblas_"), "LAPACKE_");
    size_t length = strcspn(name, "_");
    if (length < 4 || !strchr("sdcz", *name) ||
        !lists("ge gb sy sb sp he hb hp po pb pp tr tb tp or un", name + 1, 2))
        return BULK_NONE;
    if (lists("mm sm rk r2k trf tri trd qrf lqf gqr mqr sdd ev evd evr evx gv gvd ls", name + 3,
              length - 3))
        return BULK_CUBIC;
    return lists("mv sv r r2 ru rc trs", name + 3, length - 3) ? BULK_QUADRATIC : BULK_NONE;
}

bool library_reports_failure(const struct function *function)
{
    static const char names[] = "abort trap unreachable __*assert*fail* _gfortran_runtime_error* "
                                "_gfortran_os_error* _gfortran_error_stop* __throw_bad_alloc "
                                "*_throw_bad_array_new_length __throw_length_error";
    return function && lists(names, function->name, strlen(function->name));
}
