/* OpenMP directives that the compile passed over. */
#include "analysis/cost/speedup.h"
#include "analysis/legality/stack.h"
#include "analysis/profile/weigh.h"
#include "analysis/source/locate.h"
#include "analysis/source/loop_text.h"
#include "rules/check.h"
#include "rules/rule.h"
#include "rules/stack_arrays.h"

#include <math.h>
#include <string.h>
#include <strings.h>

struct ignored {
    struct place first;
    int count;
    bool needs_threads;
    LIST(struct loop_span) loops; /* that they would share out or vectorize */
};

static void add_loop(struct unit_check *check, struct ignored *ignored, struct place place,
                     const char *words, bool is_simd)
{
    static const char *const sharing[] = {"parallel", "for", "do", "taskloop"};
    bool acts = is_simd;
    for (int i = 0; i < COUNT_OF(sharing); i++)
        acts |= strcasecmp(words, sharing[i]) == 0;
    int line = acts ? source_after_directives(check->unit, place).line : 0;
    list_each (loop, check->loops)
        if ((*loop)->place.line == line && strcmp((*loop)->place.file, place.file) == 0) {
            int lanes =
                (int)fmax(2, (*loop)->function->flags.vector_bytes / (double)sizeof(double));
            list_push(check->arena, ignored->loops,
                      (struct loop_span){(*loop)->place, is_simd ? lanes : 0});
            return;
        }
}

static void add(struct unit_check *check, struct ignored *ignored, struct place place,
                const char *words)
{
    bool is_simd = strncasecmp(words, "simd", 4) == 0 || strncasecmp(words, "declare", 7) == 0;
    if ((is_simd && check->unit->openmp_simd) || strncasecmp(words, "end", 3) == 0 ||
        !check_allows(check, "build-openmp-off", place))
        return;
    if (!ignored->count++ || (!is_simd && !ignored->needs_threads))
        ignored->first = place;
    ignored->needs_threads |= !is_simd;
    add_loop(check, ignored, place, words, is_simd);
}

static bool tests_for_openmp(const struct lexed *lexed)
{
    list_each (directive, lexed->directives)
        if (directive_has_word(directive, "_OPENMP"))
            return true;
    return false;
}

/* To gfortran a directive without -fopenmp is a comment, so only the text shows it. Under
   -fopenmp-simd GCC knows those of C, and drops them without a trace; a file that tests _OPENMP may
   have left them out on purpose. */
static void add_from_text(struct unit_check *check, struct ignored *ignored)
{
    const char *file = check->unit->source;
    const struct lexed *lexed = source_lexed(check->unit, file);
    bool fortran = check->unit->language == LANGUAGE_FORTRAN;
    if (!fortran && tests_for_openmp(lexed))
        return;
    list_each (directive, lexed->directives)
        if (directive->kind == DIRECTIVE_OPENMP &&
            (fortran || token_is(directive->words, "parallel")))
            add(check, ignored, (struct place){file, directive->line, directive->column, 0},
                token_text(check->arena, directive->words));
}

static void check(struct unit_check *check)
{
    struct unit *unit = check->unit;
    struct ignored ignored = {0};
    if (unit->openmp)
        return;
    if (unit->language == LANGUAGE_FORTRAN || unit->openmp_simd)
        add_from_text(check, &ignored);
    list_each (pragma, unit->pragmas)
        if (strcmp(pragma->family, "omp") == 0)
            add(check, &ignored, pragma->place, pragma->word);
    if (!ignored.count)
        return;

    const char *flag = ignored.needs_threads ? "-fopenmp" : "-fopenmp-simd";
    struct finding *finding = check_report(
        check, "build-openmp-off", ignored.first, NULL, "%d OpenMP %s ignored without %s",
        ignored.count, ignored.count == 1 ? "directive is" : "directives are", flag);
    if (ignored.needs_threads)
        note_stack_arrays(check, finding);
    finding_note(check->arena, finding, ignored.first, "compile %swith %s",
                 ignored.needs_threads ? "and link " : "", flag);
    if (ignored.needs_threads)
        stack_note_openmp_flag(unit, finding);
    detail_add(check->arena, &finding->details, "flag", "%s", flag);
    finding->speedup = ignored.needs_threads ? ASSUMED_CPUS : lanes_speedup(2);
    finding->scales = ignored.needs_threads;
    finding->worthwhile = true;
    list_append(check->arena, finding->spans, ignored.loops);
    int next_line = source_after_directives(unit, ignored.first).line;
    list_each (function, check->functions)
        if ((*function)->place.line <= ignored.first.line &&
            ignored.first.line <= (*function)->last_line &&
            strcmp((*function)->place.file, ignored.first.file) == 0)
            finding->function = (*function)->title;
    list_each (loop, check->loops) {
        if ((*loop)->place.line == next_line &&
            strcmp((*loop)->place.file, ignored.first.file) == 0) {
            finding->last_line = (*loop)->last_line;
            finding->work = (*loop)->entry.work;
        }
    }
}

const struct rule rule_build_openmp_off = {.id = "build-openmp-off",
                                           .summary =
                                               "OpenMP directives are compiled without -fopenmp",
                                           .check_unit = check,
                                           .weigh = weigh_flag};
