#include "tool/report/annotate.h"

#include "analysis/source/statement.h"
#include "model/run.h"

#include <glib.h>
#include <string.h>

const struct legend_entry loop_legend[] = {
    {"V32", "vectorized, with vectors of 32 bytes"},
    {"v", "versioned: the vector code is behind a run-time check"},
    {"m", "mixed: some copies of the loop stayed scalar"},
    {"B", "blocked: stayed scalar, for a cause that a vec-* finding gives"},
    {"S", "stayed scalar"},
    {"U", "unrolled completely"},
    {"L", "replaced by a library call"},
    {"X", "removed"},
    {"?", "pending: -flto leaves the verdict to the link"},
    {"P", "runs in parallel"},
    {"p", "could run in parallel"},
    {"a", "could run in parallel, under assumptions"},
    {0}};

static const struct mark {
    const char *letter, *phrase;
} fate_marks[] = {[FATE_SCALAR] = {"S", "scalar"},
                  [FATE_VECTOR] = {"V", "vectorized"},
                  [FATE_MIXED] = {"V", "vectorized in some copies"},
                  [FATE_UNROLLED] = {"U", "unrolled completely"},
                  [FATE_LIBRARY_CALL] = {"L", "replaced by a library call"},
                  [FATE_REMOVED] = {"X", "removed"},
                  [FATE_PENDING] = {"?", "left to the link by -flto"}},
  parallel_marks[] = {[PARALLEL_UNKNOWN] = {"", ""},
                      [PARALLEL_YES] = {"p", "; could run in parallel"},
                      [PARALLEL_ASSUMING] = {"a", "; could run in parallel, under assumptions"},
                      [PARALLEL_NO] = {"", ""},
                      [PARALLEL_ALREADY] = {"P", "; runs in parallel"}};

const char *loop_marks(struct arena *arena, const struct annotated_loop *loop)
{
    const struct loop_entry *entry = loop->entry;
    bool vector = loop_is_vectorized(entry);
    return arena_format(arena, "%s%.0d%s%s%s", loop->blocked ? "B" : fate_marks[entry->fate].letter,
                        vector ? entry->vector_bytes : 0, vector && entry->versioned ? "v" : "",
                        entry->fate == FATE_MIXED ? "m" : "",
                        parallel_marks[entry->parallel].letter);
}

const char *loop_verdict(struct arena *arena, const struct annotated_loop *loop)
{
    const struct loop_entry *entry = loop->entry;
    bool vector = loop_is_vectorized(entry);
    return arena_format(arena, "%s%s%s%s", fate_marks[entry->fate].phrase,
                        vector && entry->vector_bytes
                            ? arena_format(arena, ", %d bytes wide", entry->vector_bytes)
                            : "",
                        vector && entry->versioned ? ", behind a run-time check" : "",
                        parallel_marks[entry->parallel].phrase);
}

struct annotated_file *annotated_file_of(struct report *report, const struct annotations *all,
                                         const char *file)
{
    return map_get(&all->file_of_source, (uintptr_t)report_source(report, file));
}

static struct annotated_file *add_file(struct report *report, struct annotations *all,
                                       const char *name)
{
    struct annotated_file *file = annotated_file_of(report, all, name);
    if (file)
        return file;
    file = arena_new(report->arena, struct annotated_file);
    file->number = all->files.count;
    file->source = report_source(report, name);
    file->text = source_text_of(report, file->source);
    list_push(report->arena, all->files, file);
    return *map_at(report->arena, &all->file_of_source, (uintptr_t)file->source) = file;
}

static struct annotated_loop *loop_around(struct annotated_loop *loop, int line)
{
    while (loop && loop->last_line < line)
        loop = loop->parent;
    return loop;
}

/* The compiler knows a loop's last statement. Its bracket should reach the "}" or "end do" below.
 */
static int closing_line(struct arena *arena, struct annotated_file *file,
                        const struct loop_entry *entry)
{
    if (!file->lexed.code.count)
        file->lexed = lex(arena, &file->text->lines, dialect_of_name(file->source->name));
    const struct token *keyword = token_from(&file->lexed, entry->place.line, entry->place.column);
    const struct token *last =
        keyword->line == entry->place.line ? statement_loop_last(keyword) : NULL;
    return MAX(MAX(entry->last_line, entry->place.line), last ? last->line : 0);
}

static void add_loop(struct arena *arena, struct annotated_file *file,
                     const struct loop_entry *entry)
{
    struct annotated_loop *parent =
        file->loops.count ? loop_around(list_last(file->loops), entry->place.line) : NULL;
    while (parent && parent->last_line == entry->place.line && parent->entry->depth >= entry->depth)
        parent = parent->parent;

    struct annotated_loop *loop = arena_new(arena, struct annotated_loop);
    int last_line = closing_line(arena, file, entry);
    *loop =
        (struct annotated_loop){.entry = entry,
                                .last_line = parent ? MIN(last_line, parent->last_line) : last_line,
                                .level = parent ? parent->level + 1 : 0,
                                .parent = parent};
    list_push(arena, file->loops, loop);
}

/* How many of the file's loops start on or above the line. */
static int loops_up_to(const struct annotated_file *file, int line)
{
    int low = 0, high = file->loops.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (file->loops.items[middle]->entry->place.line <= line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void mark_blocked(struct report *report, struct annotations *all,
                         const finding_list *findings)
{
    list_each (finding, *findings) {
        struct place place = (*finding)->place;
        const struct annotated_file *file = annotated_file_of(report, all, place.file);
        if (!file || !g_str_has_prefix((*finding)->rule, "vec-"))
            continue;
        for (int i = loops_up_to(file, place.line) - 1;
             i >= 0 && file->loops.items[i]->entry->place.line == place.line; i--) {
            struct annotated_loop *loop = file->loops.items[i];
            loop->blocked |=
                loop->entry->fate == FATE_SCALAR && loop->entry->place.column == place.column;
        }
    }
}

/* A sample counts once for its own line, and once for each loop that any of its frames is in. */
static void add_sample(struct report *report, struct annotations *all, const run_stack *stack,
                       int number, double share)
{
    const struct run_frame *own = stack_user_frame(stack);
    if (own->user && source_line_at(report, own->place)) {
        struct annotated_file *file = add_file(report, all, own->place.file);
        if (!file->line_share)
            file->line_share = arena_array(report->arena, double, file->text->lines.count);
        file->line_share[own->place.line - 1] += share;
    }
    list_each (frame, *stack) {
        const struct annotated_file *file = annotated_file_of(report, all, frame->place.file);
        int above = file ? loops_up_to(file, frame->place.line) : 0;
        struct annotated_loop *loop =
            above ? loop_around(file->loops.items[above - 1], frame->place.line) : NULL;
        for (; loop && loop->last_sample != number; loop = loop->parent) {
            loop->last_sample = number;
            loop->share += share;
        }
    }
}

static void add_samples(struct report *report, struct annotations *all)
{
    double total_s = 0;
    list_each (sample, report->run->samples)
        total_s += sample->state == STATE_RUNNING ? sample->seconds : 0;
    int number = 0;
    list_each (sample, report->run->samples)
        if (sample->state == STATE_RUNNING && sample->seconds > 0)
            add_sample(report, all, &sample->stack, ++number, sample->seconds / total_s);
}

static int by_line(const void *left, const void *right, void *unused)
{
    (void)unused;
    const struct finding *a = *(void *const *)left, *b = *(void *const *)right;
    return a->place.line - b->place.line;
}

struct annotations annotate(struct report *report)
{
    struct annotations all = {0};
    list_each (finding, report->findings) {
        if (!(*finding)->place.file)
            continue;
        struct annotated_file *file = add_file(report, &all, (*finding)->place.file);
        list_push(report->arena, file->findings, *finding);
    }
    list_each (loop, report->loops)
        if ((*loop)->place.file)
            add_loop(report->arena, add_file(report, &all, (*loop)->place.file), *loop);
    list_each (file, all.files) /* a stable sort, which keeps the ranking within a line */
        g_qsort_with_data((*file)->findings.items, (*file)->findings.count, sizeof(void *), by_line,
                          NULL);
    mark_blocked(report, &all, &report->findings);
    mark_blocked(report, &all, &report->minor);
    if (report->run)
        add_samples(report, &all);
    return all;
}
