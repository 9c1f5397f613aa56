/* Every function that is known by name. library.h explains the columns. A pattern with `*` applies
   only to what a standard header declares, or to a name that is reserved for the compiler. */
#include "analysis/library/table.h"

#include "analysis/library/thread_calls.h"

#define GENERATOR "locks the one generator that all threads share"
#define STREAM "locks its stream for each call"
#define TIME_ZONE "locks the time zone data that all threads share"
#define OWN_BUFFER                                                                                 \
    "format into a buffer of the thread's own with 'snprintf' or 'open_memstream', and write "     \
    "that in large pieces"
#define OWN_INPUT                                                                                  \
    "read large pieces with 'fread' or 'pread', and parse them in the thread's own buffer"
#define OWN_GENERATOR "use 'random_number', which keeps a state for each thread"

// clang-format off
#define LOCKS(...) .locking = &(const struct locking_call){__VA_ARGS__}
#define WRITES_STREAM(stream, title) LOCKS(LOCKING_STREAM, stream, title, STREAM, OWN_BUFFER)
#define READS_STREAM(stream) LOCKS(LOCKING_STREAM, stream, NULL, STREAM, OWN_INPUT)

static const struct locking_call
    iostream = {LOCKING_STREAM, 0, "operator<<", "locks the C stream behind 'std::cout' or 'std::cerr'",
                "collect the text in a 'std::ostringstream' of the thread's own, and write that in "
                "large pieces"},
    local_time = {LOCKING_SETTINGS, -1, NULL, TIME_ZONE,
                  "take 'tm_gmtoff' from one call of 'localtime_r' for each day or hour, and work out "
                  "the rest by arithmetic"},
    universal_time = {LOCKING_SETTINGS, -1, NULL, TIME_ZONE,
                      "convert between seconds and dates by arithmetic, as C++20's "
                      "'std::chrono::year_month_day' does"},
    locales = {LOCKING_SETTINGS, -1, NULL, "locks the locale data that all threads share",
               "make the locale once with 'newlocale', and give it to each thread with 'uselocale'"},
    catalogues = {LOCKING_SETTINGS, -1, NULL, "locks the message catalogues that all threads share",
                  "translate the text once, before the loop"};

#define ROW(names_, kind_, arguments_, cost_, traits_) \
    .names = (names_), .kind = LIBRARY_##kind_, .arguments = (arguments_), .cost = (cost_), .traits = (traits_)
#define REAL(names, cost) ROW(names, MATH, "", cost, TRAIT_FLOATING | TRAIT_CONTAINED)
#define INTEGER(names, cost) ROW(names, MATH, "", cost, TRAIT_CONTAINED)
#define MEMORY(names, arguments, cost, traits) ROW(names, MEMORY, arguments, cost, traits)
#define IO(names, arguments, traits) ROW(names, IO, arguments, 500, traits)
#define STATE(names, traits) ROW(names, STATE, "", 30, traits)
#define THREAD(names, traits) ROW(names, SYNCHRONIZE, "", 20, traits)
#define OTHER(names, arguments, traits) ROW(names, OTHER, arguments, 0, traits)
#define SETTER(names, which) THREAD(names, TRAIT_CONTAINED), .action = ACTION_SET, .attribute = ATTRIBUTE_##which

#define ERRNO .state = USE_SETS_ERRNO
#define CONTAINED TRAIT_CONTAINED
#define MESSAGE (TRAIT_CONTAINED | TRAIT_CHORE)
#define PRINTS (TRAIT_CONTAINED | TRAIT_CHORE | TRAIT_FORMATS)
#define SYNC (TRAIT_CONTAINED | TRAIT_SYNCHRONIZES)
#define BLAS "?(cblas_|LAPACKE_)[sdcz]@(ge|gb|sy|sb|sp|he|hb|hp|po|pb|pp|tr|tb|tp|or|un)"

const struct library_function library_table[] = {
    /* Mathematics. GCC's own names are among them. */
    {REAL("sqrt", 12), ERRNO, .vector = VECTOR_INSTRUCTION},
    {REAL("fabs copysign", 1), .vector = VECTOR_INSTRUCTION},
    {REAL("fma", 1), .vector = VECTOR_FUSED},
    {REAL("fmin fmax", 2), .vector = VECTOR_EXTREME},
    {REAL("rint", 2), .vector = VECTOR_ROUNDING},
    {REAL("floor ceil nearbyint", 2), .vector = VECTOR_QUIET_ROUNDING},
    {REAL("trunc", 2), .vector = VECTOR_QUIET_ROUNDING, .in_fortran = "aint"},
    {REAL("round", 2), .vector = VECTOR_QUIET_ROUNDING, .in_fortran = "anint"},
    {REAL("iround", 2), .vector = VECTOR_FAST_ROUNDING, .in_fortran = "nint"},
    {REAL("lround llround", 2), .in_fortran = "nint"},
    {REAL("ifloor iceil", 2), .vector = VECTOR_FAST_ROUNDING},
    {REAL("roundeven irint lrint llrint lfloor llfloor lceil llceil isnan isinf isfinite "
          "finite isnormal isinf_sign signbit creal cimag conj cproj", 2)},
    {REAL("exp log sin cos", 30), ERRNO, .vector = VECTOR_LIBMVEC},
    {REAL("pow", 60), ERRNO, .vector = VECTOR_LIBMVEC},
    {REAL("exp2 exp10 expm1 log2 log10 log1p tan asin acos atan2 sinh cosh acosh atanh hypot erfc", 30),
     ERRNO, .vector = VECTOR_NEWER_LIBMVEC},
    {REAL("atan tanh asinh cbrt erf", 30), .vector = VECTOR_NEWER_LIBMVEC},
    {REAL("cexpi", 30), ERRNO, .vector = VECTOR_SINE_COSINE},
    {REAL("fmod remainder tgamma ldexp scalbn scalbln fdim j0 j1 jn y0 y1 yn ilogb nextafter nexttoward "
          "cabs carg cexp clog clog10 csqrt cpow csin ccos ctan csinh ccosh ctanh casin cacos catan "
          "casinh cacosh catanh", 30), ERRNO},
    {REAL("logb powi", 30)},
    {MEMORY("frexp", "-i", 10, TRAIT_FLOATING | CONTAINED)},
    {MEMORY("modf", "-x", 10, TRAIT_FLOATING | CONTAINED)},
    {MEMORY("sincos", "-xx", 40, TRAIT_FLOATING | CONTAINED), ERRNO, .vector = VECTOR_SINE_COSINE},
    {MEMORY("lgamma_r lgammaf_r lgammal_r", "-i", 60, CONTAINED), ERRNO},
    {OTHER("lgamma", "", TRAIT_FLOATING | CONTAINED), ERRNO}, /* it sets signgam */
    {OTHER("__@(mul|div)[sdx]c3", "", CONTAINED), .vector = VECTOR_COMPLEX},
    {INTEGER("abs labs llabs imaxabs", 1), .vector = VECTOR_INSTRUCTION},
    {INTEGER("@(popcount|clz|ctz|clrsb|ffs|parity)?(l|ll|imax|g) bswap@(16|32|64|128) _gfortran_pow_* "
             "_gfortran_erfc_scaled_* _gfortran_ishftc*", 2)},
    {INTEGER("_gfortran_@(sind|cosd|tand)_*", 30)},

    /* Bytes and strings. */
    {ROW("toupper tolower __ctype_b_loc __ctype_to*_loc", MATH, "", 2, 0), .state = USE_READS_CTYPE},
    {MEMORY("memcpy memmove mempcpy __memcpy_chk __memmove_chk __mempcpy_chk", "wrn", 50,
            TRAIT_RETURNS_FIRST | TRAIT_COPIES)},
    {MEMORY("memset __memset_chk", "w-n", 50, TRAIT_RETURNS_FIRST)},
    {MEMORY("bzero explicit_bzero", "wn", 50, CONTAINED)},
    {MEMORY("memcmp bcmp strncmp", "rrn", 30, CONTAINED)},
    {MEMORY("strlen", "R", 30, CONTAINED)},
    {MEMORY("strnlen", "rn", 30, CONTAINED)},
    {MEMORY("strcmp strspn strcspn", "RR", 30, CONTAINED)},
    {MEMORY("strcasecmp strncasecmp", "RR", 30, CONTAINED), .state = USE_READS_LOCALE},
    {MEMORY("atoi atol atoll atof", "R", 30, CONTAINED), .state = USE_READS_LOCALE | USE_SETS_ERRNO},
    {OTHER("strto@(d|f|ld|l|ll|ul|ull) __isoc23_strto*", "Re", CONTAINED),
     .state = USE_READS_LOCALE | USE_SETS_ERRNO},
    {MEMORY("strcpy stpcpy __strcpy_chk __stpcpy_chk", "WR", 30, TRAIT_RETURNS_FIRST)},
    {MEMORY("strncpy __strncpy_chk", "wrn", 30, TRAIT_RETURNS_FIRST)},
    {MEMORY("strcat strncat __strcat_chk __strncat_chk", "MR", 30, TRAIT_RETURNS_FIRST)},
    {OTHER("strchr strrchr memchr", "R", TRAIT_RETURNS_FIRST)},
    {OTHER("strstr strpbrk", "RR", TRAIT_RETURNS_FIRST)},
    {OTHER("sprintf snprintf vsprintf vsnprintf __sprintf_chk __snprintf_chk", "W", PRINTS),
     .state = USE_READS_LOCALE | USE_SETS_ERRNO},
    {OTHER("sscanf __isoc@(99|23)_sscanf", "R", CONTAINED), .state = USE_READS_LOCALE | USE_SETS_ERRNO},
    {MEMORY("qsort", "mnnc", 500, CONTAINED), .bulk = BULK_SORT},
    {OTHER("qsort_r", "mnnc", CONTAINED), .bulk = BULK_SORT},
    {OTHER("sort stable_sort partial_sort __sort __stable_sort", "", 0), .scope = "std", .bulk = BULK_SORT},
    {OTHER("expect expect_with_probability constant_p object_size dynamic_object_size prefetch", "", MESSAGE)},
    {OTHER("assume_aligned", "", TRAIT_RETURNS_FIRST)},

    /* Memory. Only a program that has run out of it sees these set errno, or throw. */
    {ROW("malloc", ALLOCATE, "k", 50, CONTAINED)},
    {ROW("calloc", ALLOCATE, "kk", 50, CONTAINED)},
    {ROW("aligned_alloc memalign", ALLOCATE, "sk", 50, CONTAINED)},
    {ROW("operator-new", ALLOCATE, "ks", 50, CONTAINED)},
    {ROW("valloc alloca alloca_with_align", ALLOCATE, "", 50, CONTAINED)},
    {ROW("strdup strndup", ALLOCATE, "R", 50, CONTAINED)},
    {MEMORY("posix_memalign", "ask", 50, CONTAINED)},
    {OTHER("realloc", "fk", TRAIT_REALLOCATES)},
    {OTHER("reallocarray", "fkk", TRAIT_REALLOCATES)},
    {ROW("free operator-delete", FREE, "f", 50, MESSAGE)},

    /* Fortran's strings come with their lengths, and its arrays with descriptors. */
    {MEMORY("_gfortran_compare_string?(_char4) _gfortran_string_@(index|scan|verify)?(_char4)", "-R-R", 30, CONTAINED)},
    {MEMORY("_gfortran_string_len_trim", "nr", 30, CONTAINED)},
    {MEMORY("_gfortran_adjust[lr]", "wnr", 30, CONTAINED)},
    {MEMORY("_gfortran_concat_string", "nw-R-R", 30, CONTAINED)},
    {OTHER("_gfortran_string_trim?(_char4)", "Wa-R", CONTAINED)},
    {MEMORY("_gfortran_selected_@(int|real)_kind*", "R", 10, CONTAINED)},
    /* With optimization, gfortran multiplies matrices of up to 30 rows itself. */
    {MEMORY("_gfortran_matmul_*", "Ddd--c", 20000, CONTAINED)},
    {MEMORY("_gfortran_@(sum|product|maxval|minval|norm2|all|any|iall|iany|iparity|parity)_[ircl][0-9]* "
            "_gfortran_count_*", "DdR", 500, CONTAINED)},
    {MEMORY("_gfortran_@(maxloc|minloc)0_*_[ir][0-9]*", "Dd", 500, CONTAINED)},
    {MEMORY("_gfortran_@(maxloc|minloc)1_*_[ir][0-9]*", "DdR", 500, CONTAINED)},
    {OTHER("_gfortran_?([ms])@(maxloc|minloc|findloc|maxval|minval|sum|product)*", "D", CONTAINED)},
    {OTHER("_gfortran_@(cshift|eoshift|reshape|pack|spread)*", "Dd", TRAIT_COPIES)},
    {OTHER("_gfortran_internal_pack", "d", TRAIT_RETURNS_FIRST | TRAIT_REALLOCATES)},
    {OTHER("_gfortran_internal_unpack", "DR", TRAIT_COPIES)},
    {OTHER("_gfortran_associated _gfortran_is_contiguous0 _gfortran_size[01] _gfortran_select_string*", "", CONTAINED)},
    {OTHER(BLAS "@(mm|sm|rk|r2k|trf|tri|trd|qrf|lqf|gqr|mqr|sdd|svd|ev|evd|evr|evx|gv|gvd|ls)?(_)", "",
           CONTAINED | TRAIT_NO_HEADER), .bulk = BULK_CUBIC},
    {OTHER(BLAS "@(mv|sv|r|r2|ru|rc|trs)?(_)", "", CONTAINED | TRAIT_NO_HEADER), .bulk = BULK_QUADRATIC},

    /* Input and output. */
    {IO("printf vprintf wprintf", "", PRINTS), WRITES_STREAM(-1, NULL)},
    {IO("__printf_chk __vprintf_chk", "", PRINTS), WRITES_STREAM(-1, "printf")},
    {IO("fprintf vfprintf fwprintf", "", PRINTS), WRITES_STREAM(0, NULL)},
    {IO("__fprintf_chk __vfprintf_chk", "", PRINTS), WRITES_STREAM(0, "fprintf")},
    {IO("puts putchar", "", MESSAGE), WRITES_STREAM(-1, NULL)},
    {IO("fflush", "", MESSAGE), WRITES_STREAM(0, NULL)},
    {IO("fputs fputc putc fputwc fputws", "", MESSAGE), WRITES_STREAM(1, NULL)},
    {IO("fwrite", "", CONTAINED), WRITES_STREAM(3, NULL)},
    {IO("getchar scanf __isoc@(99|23)_scanf", "", CONTAINED), ERRNO, READS_STREAM(-1)},
    {IO("fgetc getc fscanf __isoc@(99|23)_fscanf", "", CONTAINED), ERRNO, READS_STREAM(0)},
    {IO("fgets", "W", TRAIT_RETURNS_FIRST), ERRNO, READS_STREAM(2)},
    {IO("getline", "", 0), ERRNO, READS_STREAM(2)},
    {IO("getdelim", "", 0), ERRNO, READS_STREAM(3)},
    {IO("fread", "", CONTAINED), ERRNO, READS_STREAM(3)},
    {IO("fopen fclose fseek ftell rewind feof ferror", "", CONTAINED), ERRNO},
    {IO("read write", "", CONTAINED), ERRNO, .role = ROLE_WAIT},
    {OTHER("readv writev recv recvfrom recvmsg send sendto sendmsg accept accept4 poll select epoll_*wait", "",
           CONTAINED), ERRNO, .role = ROLE_WAIT},
    {OTHER("syscall", "", TRAIT_SYNCHRONIZES), ERRNO, .role = ROLE_WAIT},
    {IO("syslog vsyslog", "", PRINTS),
     LOCKS(LOCKING_STREAM, -1, NULL, "locks the one connection to the system log",
           "collect the messages in the thread, and log fewer and larger ones")},
    {IO("perror warn vwarn _gfortran_perror_sub", "", MESSAGE), .state = USE_READS_ERRNO},
    {OTHER("err verr", "", MESSAGE | TRAIT_STOPS), .state = USE_READS_ERRNO},
    {IO("_gfortran_st_write", "", CONTAINED),
     LOCKS(LOCKING_STREAM, -1, "write", "locks the table of units, and then its own unit",
           "keep the values in an array, and write that after the parallel region")},
    {IO("_gfortran_st_read", "", CONTAINED),
     LOCKS(LOCKING_STREAM, -1, "read", "locks the table of units, and then its own unit",
           "read the values into an array before the parallel region")},
    {IO("_gfortran_transfer_derived _gfortran_st_set_nml_dtio_var", "", 0)},
    {IO("_gfortran_st_* _gfortran_transfer_*", "", TRAIT_BORROWS)},
    {IO("operator<< _M_insert put write flush", "", TRAIT_RETURNS_FIRST | TRAIT_CHORE),
     .scope = "std::basic_ostream", .locking = &iostream},
    {IO("__ostream_insert endl flush", "", TRAIT_RETURNS_FIRST | TRAIT_CHORE), .scope = "std", .locking = &iostream},
    {OTHER("operator<<", "", TRAIT_CHORE), .scope = "std", .locking = &iostream},
    {IO("*", "", 0), .scope = "std::basic_ostream"},
    {IO("*", "", 0), .scope = "std::basic_istream"},

    /* Generators, clocks and settings. */
    {MEMORY("rand_r", "m", 10, CONTAINED), .bytes = sizeof(unsigned)},
    {MEMORY("erand48 nrand48 jrand48", "m", 10, CONTAINED), .bytes = sizeof(short[3])},
    {STATE("rand srand", CONTAINED),
     LOCKS(LOCKING_GENERATOR, -1, NULL, GENERATOR, "use 'rand_r' with a seed of the thread's own")},
    {STATE("random srandom", CONTAINED),
     LOCKS(LOCKING_GENERATOR, -1, NULL, GENERATOR, "use 'random_r' or 'nrand48' with a state of the thread's own")},
    {STATE("drand48 lrand48 mrand48", CONTAINED),
     LOCKS(LOCKING_GENERATOR, -1, NULL, "updates the one generator that all threads share",
           "use 'erand48', 'nrand48' or 'jrand48' with a state of the thread's own")},
    {STATE("_gfortran_rand", CONTAINED), LOCKS(LOCKING_GENERATOR, -1, "rand", GENERATOR, OWN_GENERATOR)},
    {STATE("_gfortran_irand", CONTAINED), LOCKS(LOCKING_GENERATOR, -1, "irand", GENERATOR, OWN_GENERATOR)},
    {STATE("srand48 time _gfortran_srand _gfortran_random_* _gfortran_arandom_*", CONTAINED)},
    {STATE("strtok", 0)},
    {STATE("clock", MESSAGE)},
    {OTHER("clock_gettime gettimeofday _gfortran_cpu_time_* _gfortran_system_clock_*", "", MESSAGE)},
    {OTHER("getenv getrusage _gfortran_date_and_time _gfortran_get_@(command|environment)* _gfortran_getarg_* "
           "_gfortran_iargc _gfortran_set_@(options|fpe) _gfortran_ieee_procedure_*", "", CONTAINED)},
    {STATE("localtime", CONTAINED), .locking = &local_time},
    {OTHER("localtime_r ctime ctime_r mktime timelocal tzset", "", 0), .locking = &local_time},
    {STATE("gmtime", CONTAINED), .locking = &universal_time},
    {OTHER("gmtime_r timegm", "", 0), .locking = &universal_time},
    {OTHER("newlocale duplocale", "", 0), .locking = &locales},
    {OTHER("gettext dgettext dcgettext", "", 0), .locking = &catalogues},
    {OTHER("strerror", "", MESSAGE), .locking = &catalogues},

    /* The state of one thread or process. */
    {STATE("__errno_location", TRAIT_CHORE), .state = USE_READS_ERRNO},
    {STATE("_gfortran_ierrno_* _gfortran_gerror", CONTAINED), .state = USE_READS_ERRNO},
    {STATE("__h_errno_location __res_state thread_pointer frame_address", 0)},
    {OTHER("setlocale", "", CONTAINED), .state = USE_SETS_CTYPE, .locking = &locales},
    {OTHER("global", "", 0), .scope = "std::locale", .state = USE_SETS_CTYPE},
    {OTHER("uselocale", "", 0), .state = USE_SETS_LOCALE | USE_SETS_CTYPE},
    {OTHER("fetestexcept fegetexceptflag fegetenv feholdexcept ia32_stmxcsr ia32_fnstsw ia32_fnstenv "
           "aarch64_get_fpsr* __ieee_exceptions_MOD_ieee_get_@(flag|status)", "", CONTAINED), .state = USE_READS_FLAGS},
    {OTHER("fesetround __ieee_arithmetic_MOD_ieee_set_@(rounding|underflow)_mode", "", CONTAINED),
     .state = USE_SETS_MODES},
    {OTHER("feenableexcept fedisableexcept __ieee_exceptions_MOD_ieee_set_halting_mode", "", CONTAINED),
     .state = USE_SETS_TRAPS},
    {OTHER("fesetenv feupdateenv fesetmode ia32_ldmxcsr ia32_fldenv aarch64_set_fpcr* "
           "__ieee_exceptions_MOD_ieee_set_status", "", CONTAINED), .state = USE_SETS_MODES | USE_SETS_TRAPS},
    {OTHER("fork _Fork daemon forkpty", "", CONTAINED), .state = USE_FORKS | USE_SETS_ERRNO},
    {OTHER("signal __sysv_signal sysv_signal bsd_signal sigset _gfortran_signal_* _gfortran_alarm_sub*", "-c", 0),
     .state = USE_HANDLES_SIGNALS},
    {OTHER("sigaction", "", 0), .state = USE_HANDLES_SIGNALS},
    {OTHER("longjmp _longjmp siglongjmp __longjmp_chk setcontext swapcontext", "", 0), .state = USE_JUMPS},
    {OTHER("sigwait sigwaitinfo sigtimedwait", "", SYNC)},
    {OTHER("sigprocmask sighold sigblock sigsetmask", "", CONTAINED), .state = USE_MASKS_SIGNALS},
    {THREAD("pthread_sigmask", CONTAINED), .state = USE_MASKS_SIGNALS},
    {OTHER("setrlimit setrlimit64 prlimit prlimit64 unshare setns", "", CONTAINED), .state = USE_LIMITS},
    {THREAD("pthread_setcanceltype", CONTAINED), .state = USE_CANCELS},

    /* Ends. */
    {OTHER("abort trap unreachable __assert __assert_fail __assert_perror_fail __cxa_throw_bad_array_new_length "
           "_gfortran_runtime_error* _gfortran_os_error* _gfortran_error_stop*", "",
           CONTAINED | TRAIT_FAILS | TRAIT_STOPS)},
    {OTHER("__glibcxx_assert_fail __replacement_assert", "", CONTAINED | TRAIT_FAILS | TRAIT_STOPS), .scope = "std"},
    {OTHER("__throw_bad_alloc __throw_bad_array_new_length __throw_length_error", "",
           CONTAINED | TRAIT_FAILS | TRAIT_THROWS), .scope = "std"},
    {OTHER("__throw_*", "", CONTAINED | TRAIT_THROWS), .scope = "std"},
    {OTHER("__cxa_throw __cxa_rethrow", "", TRAIT_THROWS)},
    {OTHER("exit _exit _Exit quick_exit errx execl execle execlp execv execve execvp execvpe fexecve "
           "_gfortran_stop_* _gfortran_exit_* _gfortran_abort", "", CONTAINED | TRAIT_STOPS)},

    /* POSIX and C11 threads. */
    {THREAD("pthread_attr_init", CONTAINED), .action = ACTION_INIT},
    {THREAD("pthread_attr_destroy", CONTAINED), .action = ACTION_DESTROY},
    {SETTER("pthread_attr_setdetachstate", DETACH)},
    {SETTER("pthread_attr_setinheritsched", INHERIT)},
    {SETTER("pthread_attr_setschedpolicy", POLICY)},
    {SETTER("pthread_attr_setschedparam", PRIORITY)},
    {SETTER("pthread_attr_setscope", SCOPE)},
    {SETTER("pthread_attr_setstacksize", STACK)},
    {THREAD("pthread_attr_setstack", 0), .action = ACTION_SET, .attribute = ATTRIBUTE_STACK},
    {SETTER("pthread_attr_setguardsize", GUARD)},
    {SETTER("pthread_attr_setaffinity_np", AFFINITY)},
    {SETTER("pthread_attr_setsigmask_np", SIGNALS)},
    {THREAD("pthread_attr_get@(detachstate|inheritsched|schedpolicy|schedparam|scope|stacksize|stack|guardsize|affinity_np)", 0),
     .action = ACTION_GET},
    {ROW("pthread_create", SYNCHRONIZE, "--c", 20, 0)},
    {ROW("thrd_create pthread_once", SYNCHRONIZE, "-c", 20, 0)},
    {THREAD("pthread_join thrd_join", 0), .role = ROLE_JOIN, .action = ACTION_JOIN},
    {THREAD("pthread_@(try|timed|clock)join_np", 0), .role = ROLE_JOIN, .action = ACTION_TRY_JOIN, .may_fail = true},
    {THREAD("pthread_detach thrd_detach", CONTAINED), .action = ACTION_DETACH},
    {THREAD("pthread_setaffinity_np sched_setaffinity", CONTAINED), .action = ACTION_PIN},
    {THREAD("pthread_setschedparam sched_setscheduler", CONTAINED), .action = ACTION_SCHEDULE, .may_fail = true},
    {THREAD("pthread_cancel pthread_kill", CONTAINED), .action = ACTION_ASK, .may_fail = true},
    {THREAD("pthread_setname_np pthread_getaffinity_np pthread_getschedparam", CONTAINED), .action = ACTION_ASK},
    {THREAD("pthread_self thrd_current", CONTAINED), .action = ACTION_SELF, .may_fail = true},
    {THREAD("pthread_@(mutex|cond|barrier|spin|rwlock)_@(init|destroy) @(sem|mtx|cnd)_@(init|destroy)", CONTAINED)},
    {THREAD("pthread_mutex_lock pthread_spin_lock pthread_rwlock_wrlock mtx_lock", SYNC), .role = ROLE_LOCK},
    {THREAD("pthread_rwlock_rdlock", SYNC), .role = ROLE_LOCK_SHARED},
    {THREAD("pthread_@(mutex|spin)_trylock pthread_rwlock_try@(rd|wr)lock mtx_trylock", SYNC), .role = ROLE_TRY_LOCK},
    {THREAD("pthread_@(mutex|spin|rwlock)_unlock mtx_unlock", SYNC), .role = ROLE_UNLOCK},
    {THREAD("pthread_cond_?(timed|clock)wait pthread_barrier_wait cnd_?(timed)wait sem_?(timed|clock)wait", SYNC),
     .role = ROLE_WAIT},
    {THREAD("pthread_cond_@(signal|broadcast) cnd_@(signal|broadcast) sem_post", SYNC | TRAIT_WAKES)},
    {THREAD("pthread_@(mutex|cond|barrier|spin|rwlock)_* sem_* mtx_* cnd_*", SYNC)},
    {THREAD("pthread_yield thrd_yield sched_yield GOMP_taskyield", CONTAINED), .role = ROLE_PAUSE},
    {OTHER("ia32_pause", "", CONTAINED), .role = ROLE_PAUSE},
    {THREAD("thrd_sleep", CONTAINED), .role = ROLE_SLEEP},
    {OTHER("sleep usleep nanosleep clock_nanosleep _gfortran_sleep*", "", CONTAINED), .role = ROLE_SLEEP},
    {OTHER("flockfile", "", CONTAINED), .role = ROLE_LOCK},
    {OTHER("funlockfile", "", CONTAINED), .role = ROLE_UNLOCK},

    /* OpenMP and atomics. */
    {THREAD("omp_set_lock omp_set_nest_lock", SYNC), .role = ROLE_LOCK},
    {THREAD("omp_test_?(nest_)lock", CONTAINED), .role = ROLE_TRY_LOCK},
    {THREAD("omp_unset_?(nest_)lock", CONTAINED), .role = ROLE_UNLOCK},
    {THREAD("omp_get_thread_num", CONTAINED), .role = ROLE_THREAD_NUMBER},
    {THREAD("omp_@(init|destroy)_?(nest_)lock omp_in_parallel omp_set_@(num_threads|dynamic|nested|schedule) "
            "omp_get_@(num_threads|max_threads|num_procs|wtime|wtick|level|active_level|dynamic|team_num)", CONTAINED)},
    {THREAD("GOMP_barrier*", SYNC), .role = ROLE_WAIT},
    {THREAD("GOMP_taskwait*", 0), .role = ROLE_WAIT},
    {THREAD("__atomic_load*", TRAIT_SYNCHRONIZES), .role = ROLE_ATOMIC_LOAD},
    {THREAD("__atomic_@(store|clear)* __sync_lock_release*", TRAIT_SYNCHRONIZES), .role = ROLE_ATOMIC_STORE},
    {THREAD("__atomic_*fetch* __sync_*fetch*", TRAIT_SYNCHRONIZES), .role = ROLE_ATOMIC_UPDATE},
    {THREAD("__atomic_@(exchange|test_and_set)* __sync_lock_test_and_set*", TRAIT_SYNCHRONIZES), .role = ROLE_ATOMIC_SWAP},
    {THREAD("__atomic_compare_exchange* __sync_*compare_and_swap*", TRAIT_SYNCHRONIZES), .role = ROLE_ATOMIC_COMPARE},
    {THREAD("__atomic_*_fence __atomic_feraiseexcept __sync_synchronize", SYNC), .role = ROLE_FENCE},
    {THREAD("__atomic_* __sync_*", TRAIT_SYNCHRONIZES)},
    {THREAD("pthread_* thrd_* omp_* GOMP_* sched_*", 0)},

    /* MPI. */
    {THREAD("MPI_@(Send|Ssend|Bsend|Rsend|Recv|Sendrecv|Sendrecv_replace|Probe|Iprobe|Get_count|Pack|Unpack) "
            "MPI_@(Barrier|Bcast|Reduce|Allreduce|Reduce_scatter|Scan|Exscan) "
            "MPI_@(Gather|Scatter|Allgather|Alltoall)?(v) MPI_@(Wait|Test)?(all|any|some) "
            "MPI_Comm_@(rank|size|split|dup|free) MPI_Cart_@(create|coords|rank|shift) MPI_Dims_create "
            "MPI_Type_@(contiguous|vector|commit|free|size) "
            "MPI_@(Init|Init_thread|Initialized|Finalize|Wtime|Wtick|Get_processor_name)", CONTAINED)},
    {THREAD("MPI_@(Isend|Issend|Irecv|Send_init|Recv_init|Start|Startall|Ibarrier|Ibcast|Ireduce|Iallreduce)", TRAIT_BORROWS)},
    {THREAD("MPI_Abort", CONTAINED | TRAIT_STOPS)},

    /* C++ threads. */
    {THREAD("join", 0), .scope = "std::thread", .role = ROLE_JOIN, .action = ACTION_JOIN},
    {THREAD("detach", 0), .scope = "std::thread", .action = ACTION_DETACH},
    {THREAD("~thread", 0), .scope = "std::thread", .action = ACTION_DROP},
    {THREAD("joinable get_id native_handle", 0), .scope = "std::thread", .action = ACTION_ASK, .may_fail = true},
    {THREAD("*", 0), .scope = "std::thread"},
    {THREAD("join", 0), .scope = "std::jthread", .role = ROLE_JOIN, .action = ACTION_JOIN},
    {THREAD("detach", 0), .scope = "std::jthread", .action = ACTION_DETACH},
    {THREAD("~jthread", 0), .scope = "std::jthread", .role = ROLE_JOIN, .action = ACTION_DROP},
    {THREAD("joinable native_handle", 0), .scope = "std::jthread", .action = ACTION_ASK, .may_fail = true},
    {THREAD("*", 0), .scope = "std::jthread"},
    {THREAD("async", 0), .scope = "std"},
    {THREAD("get", TRAIT_SYNCHRONIZES | TRAIT_THROWS), .scope = "std::future", .role = ROLE_JOIN,
     .action = ACTION_JOIN, .may_fail = true},
    {THREAD("~future", TRAIT_SYNCHRONIZES), .scope = "std::future", .role = ROLE_JOIN, .action = ACTION_DROP},
    {THREAD("*", TRAIT_SYNCHRONIZES), .scope = "std::future"},
    {THREAD("wait", TRAIT_SYNCHRONIZES), .scope = "std::__basic_future", .role = ROLE_JOIN, .action = ACTION_JOIN},
    {OTHER("wait_*", "", TRAIT_SYNCHRONIZES), .scope = "std::__basic_future", .role = ROLE_WAIT},
    {OTHER("*", "", TRAIT_SYNCHRONIZES), .scope = "std::__basic_future"},
    {OTHER("get wait", "", 0), .scope = "std::shared_future", .role = ROLE_JOIN},
    {OTHER("*wait*", "", TRAIT_SYNCHRONIZES), .scope = "std::condition_variable", .role = ROLE_WAIT},
    {OTHER("notify_*", "", TRAIT_SYNCHRONIZES | TRAIT_WAKES), .scope = "std::condition_variable"},
    {OTHER("*", "", TRAIT_SYNCHRONIZES), .scope = "std::condition_variable"},
    {OTHER("wait*", "", TRAIT_SYNCHRONIZES), .scope = "std::condition_variable_any", .role = ROLE_WAIT},
    {OTHER("notify_*", "", TRAIT_SYNCHRONIZES | TRAIT_WAKES), .scope = "std::condition_variable_any"},
    {OTHER("*", "", TRAIT_SYNCHRONIZES), .scope = "std::promise"},
    {OTHER("*", "", TRAIT_SYNCHRONIZES), .scope = "std::latch"},
    {OTHER("*", "", TRAIT_SYNCHRONIZES), .scope = "std::barrier"},
    {OTHER("*", "", TRAIT_SYNCHRONIZES), .scope = "std::counting_semaphore"},
    {OTHER("sleep_*", "", 0), .scope = "std::this_thread", .role = ROLE_SLEEP},
    {OTHER("yield", "", 0), .scope = "std::this_thread", .role = ROLE_PAUSE},
    {0},
};
// clang-format on
