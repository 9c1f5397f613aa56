/* The table behind locking_calls.h. A row lists functions that share a lock and a remedy. */
#include "analysis/library/locking_calls.h"

#include "base/arena.h"

#include <string.h>

#define GENERATOR "locks the one generator that all threads share"
#define STREAM "locks its stream for each call"
#define TIME_ZONE "locks the time zone data that all threads share"
#define OWN_BUFFER                                                                                 \
    "format into a buffer of the thread's own with 'snprintf' or 'open_memstream', and write "     \
    "that in large pieces"
#define OWN_INPUT                                                                                  \
    "read large pieces with 'fread' or 'pread', and parse them in the thread's own buffer"
#define OWN_STREAM                                                                                 \
    "collect the text in a 'std::ostringstream' of the thread's own, and write that in large "     \
    "pieces"

// clang-format off
static const struct locking_call c_calls[] = {
    {LOCKING_GENERATOR, -1, NULL, GENERATOR,
     "use 'rand_r' with a seed of the thread's own", " rand srand "},
    {LOCKING_GENERATOR, -1, NULL, GENERATOR,
     "use 'random_r' or 'nrand48' with a state of the thread's own", " random srandom "},
    {LOCKING_GENERATOR, -1, NULL, "updates the one generator that all threads share",
     "use 'erand48', 'nrand48' or 'jrand48' with a state of the thread's own",
     " drand48 lrand48 mrand48 "},
    {LOCKING_GENERATOR, -1, "rand", GENERATOR,
     "use 'random_number', which keeps a state for each thread", " _gfortran_rand "},
    {LOCKING_GENERATOR, -1, "irand", GENERATOR,
     "use 'random_number', which keeps a state for each thread", " _gfortran_irand "},

    {LOCKING_STREAM, -1, NULL, STREAM, OWN_BUFFER, " printf vprintf puts putchar wprintf "},
    {LOCKING_STREAM, -1, "printf", STREAM, OWN_BUFFER, " __printf_chk __vprintf_chk "},
    {LOCKING_STREAM, 0, NULL, STREAM, OWN_BUFFER, " fprintf vfprintf fwprintf fflush "},
    {LOCKING_STREAM, 0, "fprintf", STREAM, OWN_BUFFER, " __fprintf_chk __vfprintf_chk "},
    {LOCKING_STREAM, 1, NULL, STREAM, OWN_BUFFER, " fputs fputc putc fputwc fputws "},
    {LOCKING_STREAM, 3, NULL, STREAM, OWN_BUFFER, " fwrite "},
    {LOCKING_STREAM, -1, NULL, STREAM, OWN_INPUT, " getchar scanf "},
    {LOCKING_STREAM, 0, NULL, STREAM, OWN_INPUT, " fgetc getc fscanf __isoc99_fscanf "},
    {LOCKING_STREAM, 2, NULL, STREAM, OWN_INPUT, " fgets getline "},
    {LOCKING_STREAM, 3, NULL, STREAM, OWN_INPUT, " fread getdelim "},
    {LOCKING_STREAM, -1, NULL, "locks the one connection to the system log",
     "collect the messages in the thread, and log fewer and larger ones", " syslog vsyslog "},
    {LOCKING_STREAM, -1, "write", "locks the table of units, and then its own unit",
     "keep the values in an array, and write that after the parallel region",
     " _gfortran_st_write "},
    {LOCKING_STREAM, -1, "read", "locks the table of units, and then its own unit",
     "read the values into an array before the parallel region", " _gfortran_st_read "},

    {LOCKING_SETTINGS, -1, NULL, TIME_ZONE,
     "take 'tm_gmtoff' from one call of 'localtime_r' for each day or hour, and work out the rest "
     "by arithmetic", " localtime localtime_r ctime ctime_r mktime timelocal tzset "},
    {LOCKING_SETTINGS, -1, NULL, TIME_ZONE,
     "convert between seconds and dates by arithmetic, as C++20's 'std::chrono::year_month_day' "
     "does", " gmtime gmtime_r timegm "},
    {LOCKING_SETTINGS, -1, NULL, "locks the locale data that all threads share",
     "make the locale once with 'newlocale', and give it to each thread with 'uselocale'",
     " setlocale newlocale duplocale "},
    {LOCKING_SETTINGS, -1, NULL, "locks the message catalogues that all threads share",
     "translate the text once, before the loop", " gettext dgettext dcgettext strerror "},
};

static const struct locking_call stream_calls = {
    LOCKING_STREAM, 0, "operator<<", "locks the C stream behind 'std::cout' or 'std::cerr'",
    OWN_STREAM, " operator<< __ostream_insert _M_insert endl put write flush "};
// clang-format on

static bool has_name(const struct locking_call *call, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = call->names; length && (at = strstr(at, name)); at++)
        if (at > call->names && at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

const struct locking_call *locking_call_find(const char *scope, const char *name)
{
    if (strcmp(scope, "std") == 0 || strcmp(scope, "std::basic_ostream") == 0)
        return has_name(&stream_calls, name) ? &stream_calls : NULL;
    for (int i = 0; !*scope && i < COUNT_OF(c_calls); i++)
        if (has_name(&c_calls[i], name))
            return &c_calls[i];
    return NULL;
}

const char *locking_call_title(const struct locking_call *call, const char *name)
{
    return call->title ? call->title : name;
}
