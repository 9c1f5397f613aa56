/* A call into a library that held the program up on one thread. The language's own runtime does not
   count: time in 'sin' or 'memcpy' is a matter of the loop that calls them. */
#include "analysis/profile/join.h"
#include "rules/rule.h"

#include <math.h>
#include <string.h>

static const double NOTABLE_SHARE = 0.05;

#define THREADED_BLAS                                                                              \
    "use a threaded BLAS and LAPACK, such as OpenBLAS's pthread build (libopenblas0-pthread on "   \
    "Debian), BLIS or MKL"

/* By a part of the library's name, or else of the function's. */
static const struct cure {
    const char *library, *function, *remedy, *variable;
} cures[] = {
    {"blas", NULL, THREADED_BLAS, "OPENBLAS_NUM_THREADS"},
    {"lapack", NULL, THREADED_BLAS, "OPENBLAS_NUM_THREADS"},
    {"libblis", NULL, THREADED_BLAS, "BLIS_NUM_THREADS"},
    {"libmkl", NULL, "link MKL's threaded layer, not 'mkl_sequential'", "MKL_NUM_THREADS"},
    {NULL, "_gfortran_matmul", "compile with '-fexternal-blas', and link a threaded BLAS", NULL},
    {"libfftw", NULL,
     "link 'fftw3_threads' or 'fftw3_omp', and call 'fftw_init_threads' and "
     "'fftw_plan_with_nthreads' before planning",
     NULL},
    {"liblzma", NULL, "use 'lzma_stream_encoder_mt' or 'lzma_stream_decoder_mt'", NULL},
    {"libzstd", NULL, "when compressing, set 'ZSTD_c_nbWorkers'", NULL},
    {"libz.", NULL, "compress blocks in separate threads, as pigz does", NULL},
    {"libbz2", NULL, "compress blocks in separate threads, as lbzip2 does", NULL},
};

static const struct cure *cure_for(const struct run_sample *sample)
{
    const char *name = run_module_name(sample->entry->module), *callee = sample->caller->callee;
    for (const struct cure *cure = cures; cure < cures + COUNT_OF(cures); cure++)
        if (cure->library ? strstr(name, cure->library) != NULL
                          : callee && strstr(callee, cure->function))
            return cure;
    return NULL;
}

/* The library that did the work, which may lie behind the one that was called. */
static const struct run_module *library_of(const struct run_sample *sample)
{
    const struct run_module *leaf = sample->stack.items[0].module;
    return leaf && !module_is_runtime(leaf) ? leaf : sample->entry->module;
}

static void add_remedy(struct arena *arena, const struct run_sample *sample,
                       struct finding *finding)
{
    const struct cure *cure = cure_for(sample);
    const struct run_module *library = library_of(sample);
    const char *const variables[] = {cure ? cure->variable : NULL, "OMP_NUM_THREADS"};
    for (int i = 0; i < COUNT_OF(variables) && variables[0] && library->starts_threads; i++) {
        const char *value = detail_get(&sample->thread->process->settings, variables[i]);
        if (value && strcmp(value, "1") == 0) {
            finding_note(arena, finding, finding->place,
                         "%s=1 keeps the library on one thread: unset it", variables[i]);
            return;
        }
    }
    if (library->usable && !library->starts_threads)
        finding_note(arena, finding, finding->place, "%s starts no threads", library->path);
    finding_note(arena, finding, finding->place, "%s",
                 cure && !(cure->variable && library->starts_threads)
                     ? cure->remedy
                     : "make independent calls from several threads, or use a version or a "
                       "setting of the library that is parallel");
}

static void advise(struct report *report, const struct run_frame *caller,
                   const sample_list *samples)
{
    struct arena *arena = report->arena;
    struct gain gain = {.arena = arena, .run = report->run};
    const struct run_sample *hottest = samples->items[0];
    double serial_s = 0;
    list_each (sample, *samples) {
        double alone = (*sample)->serial_s / (*sample)->seconds;
        serial_s += alone * sample_cost(*sample);
        gain_spread(&gain, *sample, alone, HUGE_VAL);
        hottest = (*sample)->seconds > hottest->seconds ? *sample : hottest;
    }
    double own_s = 0, all_s = 0;
    list_each (sample, *samples) {
        own_s += (*sample)->thread == hottest->thread ? (*sample)->seconds : 0;
        all_s += (*sample)->seconds;
    }
    /* On a busy machine, the threads of a parallel library often run by turns. */
    if (own_s < 0.75 * all_s && library_of(hottest)->starts_threads) {
        samples_explain(samples);
        return;
    }
    double result = gain_result(&gain);
    if (serial_s < NOTABLE_SHARE * report->run->model_s || result < WORTHWHILE_GAIN ||
        serial_s < samples_cost(samples) / 2)
        return;
    samples_explain(samples);
    struct finding *finding = finding_measure(
        report, "lib-serial", caller, result, "'%s' of %s runs on one thread for %d%% of the run",
        caller->callee ? caller->callee : hottest->entry->function,
        run_module_name(hottest->entry->module), percent_of_run(report->run, serial_s));
    finding_keep_saving(arena, finding, &gain);
    const struct run_frame *inside = stack_user_frame(&hottest->stack);
    if (inside->place.file && inside->module != caller->module)
        finding_note(arena, finding, inside->place, "much of that time is spent here");
    add_remedy(arena, hottest, finding);
    text_list_add(arena, &finding->premises, "the library's work scales with the CPUs");
}

static void check_run(struct report *report)
{
    struct arena *arena = report->arena;
    struct map of_line = {0};
    LIST(sample_list *) calls = {0};
    list_each (sample, report->run->samples) {
        if (!sample->caller || !sample->entry->module || sample->state != STATE_RUNNING ||
            sample_in_driver(sample) ||
            (module_is_runtime(sample->entry->module) && !cure_for(sample)))
            continue;
        void **slot = map_at(arena, &of_line,
                             frame_key(sample->caller, BY_LINE) ^ (uintptr_t)sample->entry->module);
        if (!*slot) {
            *slot = arena_new(arena, sample_list);
            list_push(arena, calls, *slot);
        }
        list_push(arena, *(sample_list *)*slot, sample);
    }
    for (int i = 0; i < calls.count && !report->run->too_short; i++)
        advise(report, calls.items[i]->items[0]->caller, calls.items[i]);
}

const struct rule rule_lib_serial = {
    .id = "lib-serial",
    .summary = "a library call held the program up on one thread",
    .check_run = check_run,
};
