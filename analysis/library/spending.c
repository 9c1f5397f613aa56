#include "analysis/library/spending.h"

#include "base/map.h"

#include <fnmatch.h>
#include <string.h>

// clang-format off
static const struct spending table[] = {
    {SPENT_ON_SLOW_PATHS, "@(__branred|__kernel_rem_pio2*|reduce_large)", NULL,
     "reducing a huge argument, which is libm's slow path",
     "keep the angle small: subtract whole turns where it grows, in integers if it comes from a counter", 4},
    {SPENT_ON_SLOW_PATHS, "@(__mp*|__slow@(exp|pow)|__math_@(may_u|u|o)flow*|__kernel_standard*|specialcase)", NULL,
     "results that overflow, underflow or are invalid, which is libm's slow path",
     "test the argument first, and skip the call where the result is known", 2},

    {SPENT_ON_FLUSHING, "@(?(_IO_)fflush?(_unlocked)|endl|?(*::)flush|_gfortran_st_flush|_gfortran_flush_i[48])", NULL,
     "flushing a stream, with a system call each time",
     "let the stream's buffer fill, and flush once at the end; in C++ write '\\n' for 'std::endl'", 5},
    {SPENT_ON_FLUSHING, "@(?(_IO_new_|_IO_)f@(open|close)?(64)|_gfortran_st_@(open|close)|*basic_filebuf*::@(open|close))", NULL,
     "opening and closing files", "open the file once, and keep it open", 4},
    {SPENT_ON_FLUSHING, "@(?(_IO_)fseek?(o|o64)|*basic_@(i|o)stream*::seek[gp])", NULL,
     "seeking, which empties the stream's buffer", "read or write large pieces in order, and pick from them in memory", 3},

    {SPENT_ON_OTHER, "@(__cxa_throw|__cxa_rethrow|_Unwind_*|__gxx_personality*)", NULL, "throwing exceptions",
     "report an outcome that is so common by a return value", 10},
    {SPENT_ON_OTHER, "@(regcomp|_M_@(disjunction|alternative))", "regex_@(compiler|scanner|automaton).*",
     "compiling a regular expression", "compile it once, and keep it", 10},
    {SPENT_ON_OTHER, "regexec", "regex*", "matching a regular expression",
     "rule out most texts by a plain search first, or use PCRE2 or RE2", 3},
    {SPENT_ON_OTHER, "@(*basic_ios*::@(init|_M_cache_locale)|*locale::?(~)locale|*ios_base::@(_M_init|?(~)ios_base))", NULL,
     "setting up streams", "keep one stream and clear it, or convert with 'std::to_chars' and 'std::from_chars'", 2},
    {SPENT_ON_OTHER, "@(?(__isoc99_|__isoc23_)?(v)?(s|f)scanf|?(__isoc23_)strto@(d|f|ld|l|ll|ul|ull)|ato@(f|i|l|ll)|*basic_istream*::@(operator>>|_M_extract*))", NULL,
     "parsing text", "parse the text once and keep the numbers, or store them in binary; 'std::from_chars' is faster too", 2},
    {SPENT_ON_OTHER, "@(?(__)?(v)?(s|sn|f|as|d)printf?(_chk)|*basic_ostream*::@(operator<<|_M_insert*))", NULL,
     "formatting text", "write less, or write in binary; 'std::to_chars' is faster too", 2},
    {SPENT_ON_OTHER, "_gfortran_@(st_@(read|write)|transfer_)*", NULL, "Fortran's input and output statements",
     "transfer whole arrays in one statement, unformatted if you can", 3},
    {SPENT_ON_OTHER, "?(_IO_)@(?(f)@(get|put)c|@(get|put)char|fread|fwrite)", NULL, "moving data through a stream",
     "if the pieces are small, move large ones, or use the '_unlocked' form", 1.5},
    {SPENT_ON_OTHER, "?(__libc_|__)?(p)@(read|write)?(v|64)", NULL, "system calls that read or write",
     "if the pieces are small, gather them in a buffer", 1.5},
    {SPENT_ON_OTHER, "@(qsort?(_r)|msort_with_tmp*)", NULL, "sorting, with a call for each comparison",
     "use a sort that inlines the comparison, such as 'std::sort'; and select, if only a few elements matter", 1.5},
    {SPENT_ON_OTHER, "@(__introsort_loop|__final_insertion_sort|__stable_sort*)*", NULL, "sorting",
     "sort less often, or by radix; 'std::nth_element' is enough for a median or the best few", 1.5},
    {SPENT_ON_OTHER, "@(__dynamic_cast|*__do_dyncast)", NULL, "'dynamic_cast'",
     "call a virtual function instead, or cast once outside the loop", 5},
    {SPENT_ON_OTHER, "@(mktime|timelocal|localtime?(_r)|tzset|strftime)", NULL, "converting times",
     "convert once for each day and add the rest; with TZ unset, 'mktime' and 'localtime' also look at a file each time", 3},
    {SPENT_ON_OTHER, "getenv", NULL, "searching the environment", "read the variable once", 10},
    {SPENT_ON_OTHER, "@(clock|clock_gettime|gettimeofday|getrusage|times|omp_get_wtime|_gfortran_@(cpu_time|system_clock)*)", NULL,
     "reading a clock", "time larger pieces of work", 5},
    {SPENT_ON_OTHER, "?(__)@(rand|random?(_r)|[dlm]rand48|_gfortran_random_r*)", NULL, "random numbers",
     "use a small generator that can be inlined, such as xoshiro or PCG, or fill an array at a time", 2},
    {SPENT_ON_OTHER, "@(_M_realloc_@(insert|append)*|realloc)", NULL, "growing an array, which moves its elements",
     "reserve its final size first, or keep it from one use to the next", 2},
    {SPENT_ON_OTHER, "@(_M_insert_aux|_M_insert_rval|__copy_move_b*)", NULL, "shifting the elements of a vector",
     "remove or insert many elements in one pass, as 'std::remove_if' does, or use a 'std::deque'", 5},
    {SPENT_ON_OTHER, "?(__)str?(n)cat*", NULL, "finding the end of a string again for each piece",
     "keep a pointer to the end, and append there", 5},
    {SPENT_ON_OTHER, "_gfortran_matmul_*", NULL, "'matmul'",
     "for large matrices compile with -fexternal-blas and link a tuned BLAS; for tiny ones write the loops", 1.5},

    {SPENT_ON_COPYING, "_gfortran_internal_?(un)pack", NULL, "copying an argument that is not contiguous",
     "declare the dummy argument with an assumed shape, or pass a contiguous section", 5},
    {SPENT_ON_COPYING, "_gfortran_@(cshift|eoshift|spread|reshape|pack|unpack|transpose)*", NULL,
     "building a temporary array", "write a loop that takes the elements where they are", 3},
    {SPENT_ON_COPYING, "_gfortran_@(string_trim|concat_string)*", NULL, "building temporary strings",
     "use a substring, such as 'name(:length)'", 2},
    {SPENT_ON_ALLOCATING, "@(?(__libc_)@(malloc|calloc|free|memalign)|cfree|aligned_alloc|posix_memalign|operator @(new|delete)*)", NULL,
     "allocating and freeing memory", "allocate once and use the memory again, or take small objects from a pool", 5},
    {SPENT_ON_OTHER, "*_Rb_tree_@(in|de)crement", "stl_@(tree|map|set).h", "walking the tree of a 'std::map' or 'std::set'",
     "use a hash table, a sorted vector, or an array if the keys are small numbers", 2},
    {SPENT_ON_OTHER, "*_Hash_bytes", "hashtable*.h", "looking keys up in a hash table",
     "look each key up once and keep the result, or use an array or a table with open addressing", 1.5},
    {SPENT_ON_OTHER, "_M_erase", NULL, "shifting the elements of a vector",
     "remove many elements in one pass, as 'std::remove_if' does, or use a 'std::deque'", 5},
    {SPENT_ON_COPYING, "?(__)mem@(cpy|move|pcpy)*", NULL, "copying memory",
     "pass a reference or exchange two pointers instead, or copy only what has changed", 2},
    {SPENT_ON_OTHER, "?(__)@(memset|bzero)*", NULL, "clearing memory",
     "clear only what was used, or nothing if all of it is written next", 1.5},
    {SPENT_ON_SCANNING, "@(?(__)@(str?(n)len|wcslen)*|_gfortran_string_len_trim*)", NULL, "measuring strings",
     "measure each once, and keep its length", 5},
    {SPENT_ON_OTHER, "@(?(__)@(str?(n)?(case)cmp|memcmp|strstr|str?(r)chr)*|_gfortran_@(compare_string|string_index|select_string)*)", NULL,
     "comparing and searching strings", "turn each name into a number once, or look it up in a hash table", 2},

    {SPENT_ON_POWERS, "?(__ieee754_|__)?(c)pow?(f|l)?(_*|32|64|32x)", NULL, "general powers",
     "multiply where the exponent is a small whole number, and use 'sqrt' for halves; otherwise reuse results", 1.5},
    {SPENT_ON_DIVIDING, "__div[sdx]c3", NULL, "complex division that guards against overflow and NaNs",
     "multiply by the conjugate over the norm, or compile with -fcx-limited-range", 2},
    {SPENT_ON_DIVIDING, "__?(u)@(div|mod|divmod)ti[34]", NULL, "dividing 128-bit integers",
     "for a fixed divisor, multiply by its reciprocal, as Barrett's and Montgomery's reductions do", 2},
    {SPENT_ON_DIVIDING, "?(__ieee754_|__)@(fmod|remainder)?(f|l)?(_*|32|64|32x)", NULL, "exact floating-point remainders",
     "subtract the period when the value passes it, or use 'x - y * floor(x / y)'", 3},
    {SPENT_ON_PRECISION, "@(__@(add|sub|mul|div|neg|eq|ne|lt|le|gt|ge|unord)t[fc][23]|__@(extend[sdx]ftf2|trunctf[sdx]f2|float*tf|fix*tf[sd]i)|@(sqrt|exp|log|sin|cos|tan|pow)@(q|f128))", NULL,
     "quadruple precision, which the processor lacks", "use double precision if that is enough; a compensated sum keeps most of the digits", 15},
    {SPENT_ON_EMULATING, "@(__popcount[sd]i2|?(__)@(floor|ceil|trunc|rint|nearbyint|fma)?(f)?(_*))", NULL,
     "a function for which newer processors have one instruction",
     "compile with -march=native, or with -march=x86-64-v3 for any processor since about 2015", 3},
};
// clang-format on

static bool matches(const char *pattern, const char *name)
{
    return pattern && name && fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

static const struct spending *search(const char *function, const char *header)
{
    for (const struct spending *row = table; row < table + COUNT_OF(table); row++)
        if (matches(row->functions, function) || matches(row->headers, header))
            return row;
    return NULL;
}

static uint64_t hash_of(const char *text)
{
    return text ? hash_bytes(text, strlen(text)) : 1;
}

/* A profile asks about the same few names for each of its stacks, and patterns are slow. */
const struct spending *spending_of(const char *function, const char *header)
{
    static _Thread_local struct {
        uint64_t key;
        const struct spending *row;
    } answers[1024];
    header = header && strrchr(header, '/') ? strrchr(header, '/') + 1 : header;
    uint64_t key = hash_of(function) + 31 * hash_of(header), at = key % COUNT_OF(answers);
    if (answers[at].key != key) {
        answers[at].key = key;
        answers[at].row = search(function, header);
    }
    return answers[at].row;
}

const struct spending *spending_on_reduction(void)
{
    return table;
}
