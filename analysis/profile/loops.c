/* A sample counts once for each loop that holds the line of any of its frames. A machine loop
   belongs to the source loop that holds the line of its test. */
#include "analysis/profile/loops.h"

#include "analysis/cost/roofline.h"
#include "analysis/profile/code_loops.h"
#include "analysis/profile/join.h"

#include <math.h>
#include <stdlib.h>

/* Figures that hold for less of a loop's time than this are not given for the loop. */
static const double MOST_OF_IT = 0.75;

typedef LIST(struct loop_entry *) entry_list;

struct survey {
    struct report *report;
    struct arena *scratch;
    struct map by_source, by_line, last_sample, team_callers;
};

/* Outermost first. */
static const entry_list *loops_at(struct survey *survey, struct place place)
{
    const struct source *source = report_source(survey->report, place.file);
    const uint64_t key[] = {(uintptr_t)source, place.line};
    void **slot = map_at_bytes(survey->scratch, &survey->by_line, key, sizeof key);
    if (*slot)
        return *slot;
    entry_list *around = *slot = arena_new(survey->scratch, entry_list);
    const entry_list *all = source ? map_get(&survey->by_source, (uintptr_t)source) : NULL;
    for (int i = 0; all && i < all->count && all->items[i]->place.line <= place.line; i++)
        if (place.line <= all->items[i]->last_line)
            list_push(survey->scratch, *around, all->items[i]);
    return around;
}

static struct loop_run *run_of(struct survey *survey, struct loop_entry *loop)
{
    return loop->run = loop->run ? loop->run : arena_new(survey->report->arena, struct loop_run);
}

static bool is_still_a_loop(const struct loop_entry *loop)
{
    return loop->fate != FATE_UNROLLED && loop->fate != FATE_REMOVED;
}

static void count_frames(struct survey *survey, struct run_sample *sample,
                         const struct run_frame *frame, int count)
{
    for (; count > 0; count--, frame++) {
        const entry_list *around = loops_at(survey, frame->place);
        for (int i = around->count - 1; i >= 0; i--) {
            struct loop_entry *loop = around->items[i];
            void **last = map_at(survey->scratch, &survey->last_sample, (uintptr_t)loop);
            run_of(survey, loop)->seconds += *last == sample ? 0 : sample->seconds;
            *last = sample;
            if (!sample->source_loop && is_still_a_loop(loop)) {
                sample->source_loop = loop;
                loop->run->own_s += sample->seconds;
                loop->run->critical_s += sample->critical_s;
                loop->run->company_s +=
                    sample_in_team(sample) ? sample->seconds : sample->seconds - sample->serial_s;
            }
        }
    }
}

/* The index of the frame that the OpenMP runtime called: the body of the sample's region; or -1. */
static int region_body(const struct run_sample *sample)
{
    const struct run_frame *frames = sample->stack.items;
    for (int i = 0; sample_in_team(sample) && i + 1 < sample->stack.count; i++)
        if (frames[i].user && frames[i + 1].module && !frames[i + 1].module->user)
            return i;
    return -1;
}

/* A worker's stack ends at its region. The loops around that are those of the thread that opened
   it, where that thread spent most. */
static void count_samples(struct survey *survey)
{
    struct run *run = survey->report->run;
    list_each (sample, run->samples) {
        int body = sample->thread->created.count ? -1 : region_body(sample);
        const struct run_sample **opener =
            body < 0 ? NULL
                     : (void *)map_at(survey->scratch, &survey->team_callers,
                                      frame_key(&sample->stack.items[body], BY_FUNCTION));
        if (opener && (!*opener || sample->seconds > (*opener)->seconds))
            *opener = sample;
    }
    list_each (sample, run->samples) {
        if (sample->state != STATE_RUNNING)
            continue;
        count_frames(survey, sample, sample->stack.items, sample->stack.count);
        count_frames(survey, sample, sample->caller, sample->caller != NULL);
        int body = sample->thread->created.count ? region_body(sample) : -1;
        const struct run_sample *opener =
            body < 0 ? NULL
                     : map_get(&survey->team_callers,
                               frame_key(&sample->stack.items[body], BY_FUNCTION));
        for (int i = opener ? region_body(opener) + 1 : 0; opener && i < opener->stack.count; i++)
            count_frames(survey, sample, &opener->stack.items[i], 1);
    }
}

static bool lies_within(const struct loop_entry *inner, const struct loop_entry *outer)
{
    return inner != outer && inner->depth > outer->depth &&
           inner->place.line >= outer->place.line && inner->last_line <= outer->last_line;
}

/* Loops that share a line are told apart by their nesting. */
static struct loop_entry *source_of(struct survey *survey, const struct code_loop *code)
{
    const entry_list *around = loops_at(survey, code->frames->place);
    const struct loop_entry *outer = code->parent ? code->parent->source : NULL;
    struct loop_entry *found = NULL;
    for (int i = around->count - 1; i >= 0; i--) {
        struct loop_entry *loop = around->items[i];
        bool shares_line =
            found && found->place.line == loop->place.line && !code->innermost &&
            (!outer || outer->place.line != loop->place.line || lies_within(loop, outer));
        if (is_still_a_loop(loop) && (!found || shares_line))
            found = loop;
    }
    return found;
}

/* A source loop with two ways back may become two machine loops, one inside the other. One of them
   stands for it: the outer, unless that has no count and hardly ever goes round. */
static void find_source(struct survey *survey, struct code_loop *code)
{
    struct code_loop *parent = code->parent;
    code->source = source_of(survey, code);
    if (!parent || !parent->source || !code->source)
        return;
    if (parent->source == code->source && parent->trips == 0 && code->trips > 0 &&
        code->seconds >= 0.95 * parent->seconds) {
        parent->source = NULL;
        parent->trips = 1;
    } else if (parent->source == code->source && parent->trips > 0 && code->trips > 0 &&
               code->frames->place.line == code->source->place.line) {
        parent->source = NULL; /* as under a directive, its test has the line of the inner one */
    } else if (parent->source == code->source ||
               (parent->source->place.file == code->source->place.file &&
                lies_within(parent->source, code->source))) {
        code->source = NULL;
    }
}

/* The debug information gives some instructions of a loop the line of a declaration, or of the end
   of their function. Their samples get the frames of the loop's test in front of their own. */
static void mend_stack(struct report *report, struct run_sample *sample)
{
    const struct code_loop *code = sample->loop;
    const struct loop_entry *loop = code && !sample->in_callee ? code->source : NULL;
    if (!loop)
        return;
    list_each (frame, sample->stack)
        if (frame_within(report, frame, loop->place, loop->place.line, loop->last_line))
            return;
    run_stack mended = {0};
    for (int i = 0; i < code->frame_count; i++)
        list_push(report->arena, mended, code->frames[i]);
    list_append(report->arena, mended, sample->stack);
    sample->stack = mended;
}

static int longest_first(const void *left, const void *right)
{
    const struct code_loop *a = *(void *const *)left, *b = *(void *const *)right;
    return COMPARE(b->seconds, a->seconds);
}

static double lanes_of(const struct loop_entry *loop, const struct code_loop *copy)
{
    return loop_is_vectorized(loop) ? copy->shape.lanes : 1;
}

/* A team's threads each enter a loop and run a part of it, so only probes count those. */
static void summarize(const struct machine *machine, struct loop_entry *loop)
{
    struct loop_run *run = loop->run;
    list_sort(run->copies, longest_first);
    double known_s = 0, entries = 0, counted_s = 0, inverse_trips = 0;
    list_each (slot, run->copies) {
        const struct code_loop *copy = *slot;
        /* Where the loop around it has the vectors, one entry stands for several. */
        bool is_inside_vectors = !loop_is_vectorized(loop) && copy->parent &&
                                 copy->parent->source && loop_is_vectorized(copy->parent->source);
        double trips = copy->trips * lanes_of(loop, copy);
        if (copy->entries > 0 && !copy->entries_guessed) {
            known_s += copy->seconds;
            entries += copy->entries * (is_inside_vectors ? fmax(1, copy->shape.lanes) : 1);
        }
        counted_s += trips > 0 ? copy->seconds : 0;
        inverse_trips += trips > 0 ? copy->seconds / trips : 0;
    }
    if (loop->parallel != PARALLEL_ALREADY) {
        run->entries = known_s >= MOST_OF_IT * run->seconds ? round(entries) : 0;
        if (counted_s > 0 && counted_s >= MOST_OF_IT * run->seconds)
            run->trips = round(counted_s / inverse_trips);
    }
    const struct code_loop *chief = run->copies.items[0];
    double lanes = lanes_of(loop, chief);
    run->limit = loop_limit(machine, chief);
    if (chief->innermost && lanes > 0) {
        run->iteration_bytes = (chief->near.read + chief->near.updated) / lanes;
        run->iteration_operations = chief->warm.arithmetic + chief->warm.divisions -
                                    chief->shape.chain_adds * (1 - 1 / lanes);
    }
}

static void take_probes(struct survey *survey)
{
    const struct run_probes *probes = survey->report->run->probes;
    for (int i = 0; probes && i < probes->loops.count; i++) {
        const struct probed *probed = probes->loops.items[i];
        struct place place = probed->place;
        const struct source *source =
            probed->path ? map_get_text(&survey->report->source_of_path, probed->path) : NULL;
        place.file = source ? source->name : NULL;
        const entry_list *around = loops_at(survey, place);
        list_each (loop, *around) {
            if ((*loop)->place.line != place.line || (*loop)->place.column != place.column ||
                !probed->count || ((*loop)->run && (*loop)->run->counted))
                continue;
            struct loop_run *run = run_of(survey, *loop);
            run->entries = (double)probed->count;
            run->trips = mean_trips(probed);
            run->counted = true;
        }
    }
}

void loops_measure(struct report *report)
{
    struct run *run = report->run;
    struct survey survey = {.report = report, .scratch = arena_create()};
    list_each (loop, report->loops) {
        const struct source *source = report_source(report, (*loop)->place.file);
        void **slot = map_at(survey.scratch, &survey.by_source, (uintptr_t)source);
        entry_list *all = *slot = *slot ? *slot : arena_new(survey.scratch, entry_list);
        list_push(survey.scratch, *all, *loop);
    }
    list_each (code, run->code_loops)
        find_source(&survey, *code);
    code_loops_derive(run);
    list_each (sample, run->samples)
        mend_stack(report, sample);
    count_samples(&survey);
    list_each (code, run->code_loops)
        if ((*code)->source)
            list_push(report->arena, run_of(&survey, (*code)->source)->copies, *code);
    list_each (loop, report->loops) {
        if ((*loop)->run && run->sampled_s > 0)
            (*loop)->run->share = fmin(1, (*loop)->run->seconds / run->sampled_s);
        if ((*loop)->run && (*loop)->run->copies.count)
            summarize(&run->machine, *loop);
    }
    take_probes(&survey);
    arena_destroy(survey.scratch);
}

double loop_entry_s(const struct loop_entry *loop, bool *guessed)
{
    const struct loop_run *run = loop->run;
    double seconds = 0, entries = 0;
    *guessed = false;
    if (!run || run->counted)
        return run ? run->seconds / run->entries : 0;
    list_each (copy, run->copies)
        if ((*copy)->entries > 0) {
            seconds += (*copy)->seconds;
            entries += (*copy)->entries;
            *guessed |= (*copy)->entries_guessed && (*copy)->seconds > run->seconds / 4;
        }
    return seconds > run->seconds / 2 ? seconds / entries : 0;
}

struct loop_entry *report_loop_at(struct report *report, struct place place)
{
    if (!report->loops_by_line.count)
        list_each (loop, report->loops) {
            const uint64_t key[] = {(uintptr_t)report_source(report, (*loop)->place.file),
                                    (*loop)->place.line};
            void **first = map_at_bytes(report->arena, &report->loops_by_line, key, sizeof key);
            *first = *first ? *first : (void *)(uintptr_t)(loop - report->loops.items + 1);
        }
    const uint64_t key[] = {(uintptr_t)report_source(report, place.file), place.line};
    int first = (int)(uintptr_t)map_get_bytes(&report->loops_by_line, key, sizeof key) - 1;
    for (int i = first; i >= 0 && i < report->loops.count; i++) {
        struct loop_entry *loop = report->loops.items[i];
        if (loop->place.line != place.line)
            break;
        if (loop->place.column == place.column)
            return loop;
    }
    return first >= 0 ? report->loops.items[first] : NULL;
}
