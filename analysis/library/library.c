/* The one matcher: which row a name has, and whether the name is the library's. */
#include "analysis/library/table.h"

#include <ctype.h>
#include <fnmatch.h>
#include <gnu/libc-version.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 256 };

enum match { MATCH_NONE, MATCH_PATTERN, MATCH_EXACT };

static enum match lists(const char *names, const char *name)
{
    for (const char *word = names; word; word = strchr(word, ' '), word = word ? word + 1 : NULL) {
        size_t same = 0;
        while (name[same] && name[same] != ' ' && word[same] == name[same])
            same++;
        char next = word[same];
        if (!name[same] && (!next || next == ' '))
            return MATCH_EXACT;
        if (next == '*' || next == '?' || next == '@' || next == '[') {
            char pattern[LONGEST_WORD];
            snprintf(pattern, sizeof pattern, "%.*s", (int)strcspn(word, " "), word);
            if (fnmatch(pattern, name, FNM_EXTMATCH) == 0)
                return strchr(pattern, '*') ? MATCH_PATTERN : MATCH_EXACT;
        }
    }
    return MATCH_NONE;
}

struct found {
    const struct library_function *row;
    enum match match;
    bool is_wide; /* by a suffix, for a type that is wider than a double */
};

static struct found search_rows(const char *scope, const char *name, unsigned trait)
{
    for (const struct library_function *row = library_table; row->names; row++) {
        if ((row->traits & trait) != trait ||
            (row->scope ? strcmp(row->scope, scope) != 0 : *scope != '\0'))
            continue;
        enum match match = lists(row->names, name);
        if (match != MATCH_NONE)
            return (struct found){row, match, false};
    }
    return (struct found){0};
}

static struct found search(const char *scope, const char *name)
{
    static const char *const suffixes[] = {"f", "l", "q", "f128"};
    struct found found = search_rows(scope, name, 0);
    for (int i = 0; !found.row && !*scope && i < COUNT_OF(suffixes); i++) {
        int length = (int)strlen(name) - (int)strlen(suffixes[i]);
        if (length <= 0 || strcmp(name + length, suffixes[i]) != 0)
            continue;
        char stem[LONGEST_WORD];
        snprintf(stem, sizeof stem, "%.*s", length, name);
        found = search_rows(scope, stem, TRAIT_FLOATING);
        found.is_wide = i > 0;
    }
    return found;
}

const struct library_function *library_named(const char *scope, const char *name)
{
    return search(scope, name).row;
}

enum vector_form library_vector_form(const char *name)
{
    struct found found = search("", name);
    enum vector_form form = found.row && !found.is_wide ? found.row->vector : VECTOR_NONE;
    return form == VECTOR_NEWER_LIBMVEC && strverscmp(gnu_get_libc_version(), "2.35") < 0
               ? VECTOR_NONE
               : form;
}

/* Any folder can be a system one, so the headers of the C library and of GCC go by their names. */
static bool is_standard_header(const char *path)
{
    static const char names[] =
        "assert.h complex.h ctype.h err.h errno.h error.h fenv.h inttypes.h libintl.h locale.h "
        "malloc.h math.h netdb.h new omp.h poll.h pthread.h quadmath.h sched.h semaphore.h "
        "setjmp.h signal.h stdio.h stdlib.h string.h strings.h syslog.h threads.h time.h "
        "ucontext.h unistd.h wchar.h";
    const char *slash = strrchr(path, '/');
    return lists(names, slash ? slash + 1 : path) != MATCH_NONE ||
           fnmatch("*/@(bits|sys)/+([!/])", path, FNM_EXTMATCH) == 0;
}

static bool is_users(const struct function *function)
{
    return !function->system && (function->blocks.count || function->too_large);
}

/* Whether its declaration, or else a name that programs must leave alone, shows whose it is. */
static bool is_standard(const struct function *function)
{
    if (*function->scope)
        return function->system;
    if (function->system && (!function->header || is_standard_header(function->header)))
        return true;
    return !function->blocks.count && !function->too_large &&
           lists("_gfortran_* __[!_]*", function->name) != MATCH_NONE;
}

/* Old code declares these itself, Fortran has them from modules, and mpi.h may be anywhere. */
static bool has_reserved_name(const struct function *function)
{
    return !*function->scope && !function->blocks.count && !function->too_large &&
           lists("pthread_* omp_* MPI_*", function->name) != MATCH_NONE &&
           !(function->symbol && lists("_Z* *_MOD_*", function->symbol) != MATCH_NONE);
}

/* The table has MPI by its names in C, and Fortran's intrinsic modules by their symbols. */
static const struct library_function *search_fortran(const char *symbol)
{
    if (lists("__ieee_@(arithmetic|exceptions)_MOD_* _gfortran_*", symbol) != MATCH_NONE)
        return library_named("", symbol);
    if (lists("mpi_*_", symbol) == MATCH_NONE)
        return NULL;
    const char *end = strstr(symbol, "_f08") ? strstr(symbol, "_f08") : strrchr(symbol, '_');
    char name[LONGEST_WORD];
    snprintf(name, sizeof name, "MPI_%c%.*s", toupper((unsigned char)symbol[4]),
             (int)(end - symbol) - 5, symbol + 5);
    return library_named("", name);
}

static const struct library_function *identify(const struct function *function)
{
    if (is_users(function) || !*function->name)
        return NULL;
    if (!*function->scope && strncmp(function->name, "operator ", strlen("operator ")) == 0) {
        /* The table's words hold no spaces. Placement forms have bodies, or are the user's. */
        const char *word = lists("operator?new*", function->name)      ? "operator-new"
                           : lists("operator?delete*", function->name) ? "operator-delete"
                                                                       : "";
        return is_standard(function) && !function->blocks.count ? library_named("", word) : NULL;
    }
    struct found found = search(function->scope, function->name);
    if (found.row && (is_standard(function) || found.row->traits & TRAIT_NO_HEADER ||
                      (found.match == MATCH_EXACT && has_reserved_name(function))))
        return found.row;
    return function->symbol ? search_fortran(function->symbol) : NULL;
}

const struct library_function *library_row(const struct function *function)
{
    if (function && !function->library_searched) {
        struct function *cache = (struct function *)function;
        cache->library = identify(function);
        cache->library_searched = true;
    }
    return function ? function->library : NULL;
}

const struct library_function *library_find(const struct function *function)
{
    const struct library_function *row = library_row(function);
    return row && row->kind != LIBRARY_OTHER ? row : NULL;
}

bool library_is(const struct function *function, const char *name)
{
    return function_is(function, "", name) &&
           (is_standard(function) || has_reserved_name(function));
}

bool library_reserves(const char *symbol)
{
    return lists("pthread_* thrd_* mtx_* omp_* GOMP_* MPI_* shmem_* _ZNSt* std::*", symbol) !=
           MATCH_NONE;
}

bool library_has(const struct function *function, unsigned traits)
{
    const struct library_function *row = library_row(function);
    return row && row->traits & traits;
}

int library_argument(const struct library_function *row, char letter)
{
    const char *at = strchr(row->arguments, letter);
    return at ? (int)(at - row->arguments) : -1;
}

enum bulk library_bulk(const struct function *function)
{
    const struct library_function *row = library_row(function);
    return row ? row->bulk : BULK_NONE;
}

bool library_reports_failure(const struct function *function)
{
    return library_has(function, TRAIT_FAILS) && function->is_noreturn;
}
