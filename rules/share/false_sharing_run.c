/* share-false, as a run sees it: threads that stored to one cache line during the same time, each
   to bytes of its own. Where they stored to the same bytes the sharing is true, and padding would
   not help. */
#include "rules/share/false_sharing_run.h"

#include "analysis/profile/claim.h"

#include <math.h>
#include <string.h>

#define RULE "share-false"

enum { FEWEST_SAMPLES = 3 };
static const double CONTENDED_SLOWDOWN = 3.5; /* of a store, against one to a private line */

struct writer {
    uint64_t bytes;
    int count;
    double first_s, last_s;
};

static struct writer writer_of(const struct run_line *line, const struct run_thread *thread)
{
    struct writer writer = {.first_s = HUGE_VAL};
    list_each (store, line->stores)
        if (store->thread == thread) {
            writer.bytes |= store->bytes;
            writer.count += store->count;
            writer.first_s = fmin(writer.first_s, store->first_s);
            writer.last_s = fmax(writer.last_s, store->last_s);
        }
    return writer;
}

/* Another thread's store that contends with this one, and shares its bytes or not; or null. */
static const struct run_store *rival_of(const struct run_line *line, const struct run_store *store,
                                        bool same_bytes)
{
    struct writer own = writer_of(line, store->thread);
    list_each (other, line->stores) {
        struct writer rival = writer_of(line, other->thread);
        if (other->thread != store->thread && own.count >= FEWEST_SAMPLES &&
            rival.count >= FEWEST_SAMPLES && rival.first_s < own.last_s &&
            own.first_s < rival.last_s && ((store->bytes & rival.bytes) != 0) == same_bytes)
            return other;
    }
    return NULL;
}

/* The stores of one source line that suffer from false sharing. */
struct victim {
    const struct run_frame *frame;
    const struct run_line *line;
    const struct run_store *store, *rival;
    struct map counts; /* of sampled stores, by thread */
};

static double predict(struct report *report, const struct victim *victim)
{
    struct arena *arena = report->arena;
    struct gain gain = {.arena = arena, .run = report->run};
    struct map totals = {0};
    sample_list nearby = {0};
    /* The samples of a slow store fall on the lines around it, so its function stands in. */
    const char *function = list_last(victim->store->stack).function;
    list_each (sample, report->run->samples) {
        bool inside = false;
        for (int i = 0; i < sample->stack.count && !sample->caller; i++)
            inside |= strcmp(sample->stack.items[i].function, function) == 0;
        if (inside && map_get(&victim->counts, (uintptr_t)sample->thread)) {
            list_push(arena, nearby, sample);
            *(uintptr_t *)map_at(arena, &totals, (uintptr_t)sample->thread) += sample->count;
        }
    }
    list_each (sample, nearby) {
        uintptr_t thread = (uintptr_t)(*sample)->thread;
        double part = (double)(uintptr_t)map_get(&victim->counts, thread) /
                      fmax(1, (double)(uintptr_t)map_get(&totals, thread));
        gain_faster(&gain, *sample, fmin(1, part), CONTENDED_SLOWDOWN);
    }
    return gain_result(&gain);
}

static const char *bytes_text(struct arena *arena, uint64_t bytes)
{
    bytes = bytes ? bytes : 1;
    return arena_format(arena, "%d to %d", __builtin_ctzll(bytes), 63 - __builtin_clzll(bytes));
}

static void advise(struct report *report, const struct victim *victim)
{
    struct arena *arena = report->arena;
    double gain = report->run->cpus > 1 ? predict(report, victim) : 1;
    if (gain < WORTHWHILE_GAIN)
        return;
    const char *variable = victim->line->variable;
    const char *object = variable ? arena_format(arena, "'%s'", variable) : "an object";
    struct finding *finding = finding_confirm(report, RULE, victim->frame, gain);
    bool known = finding != NULL;
    if (!known)
        finding = finding_measure(report, RULE, victim->frame, gain,
                                  "threads store to different parts of one cache line of %s",
                                  variable ? object : "an object on the heap or a stack");
    finding_note(arena, finding, stack_user_frame(&victim->rival->stack)->place,
                 "in the line at %#lx, thread %d stored to bytes %s while thread %d stored here to "
                 "bytes %s",
                 victim->line->address, victim->store->thread->tid,
                 bytes_text(arena, victim->store->bytes), victim->rival->thread->tid,
                 bytes_text(arena, victim->rival->bytes));
    if (!known)
        finding_note(arena, finding, finding->place,
                     "keep the value in a local variable and store it once, or align each thread's "
                     "part to 64 bytes");
}

static void note_true_sharing(struct report *report, const struct run_frame *frame)
{
    static const char message[] = "in this run the threads stored to the same bytes here, which is "
                                  "true sharing: padding would not help";
    list_each (finding, report->findings)
        if (strcmp((*finding)->rule, RULE) == 0 && frame_in_finding(report, frame, *finding) &&
            !detail_get(&(*finding)->details, "true_sharing")) {
            detail_add(report->arena, &(*finding)->details, "true_sharing", "yes");
            finding_note(report->arena, *finding, frame->place, message);
        }
}

void false_sharing_check_run(struct report *report)
{
    if (!run_can_judge(report->run))
        return;
    struct arena *arena = report->arena;
    struct map of_line = {0};
    LIST(struct victim *) victims = {0};
    list_each (line, report->run->lines)
        list_each (store, line->stores) {
            const struct run_frame *frame = stack_user_frame(&store->stack);
            const struct run_store *rival = rival_of(line, store, false);
            if (!frame->user)
                continue;
            if (rival_of(line, store, true)) {
                note_true_sharing(report, frame);
                continue;
            }
            if (!rival)
                continue;
            void **slot = map_at(arena, &of_line, frame_key(frame, BY_LINE));
            if (!*slot) {
                struct victim *victim = *slot = arena_new(arena, struct victim);
                *victim =
                    (struct victim){.frame = frame, .line = line, .store = store, .rival = rival};
                list_push(arena, victims, victim);
            }
            struct victim *victim = *slot;
            *(uintptr_t *)map_at(arena, &victim->counts, (uintptr_t)store->thread) += store->count;
        }
    list_each (victim, victims)
        advise(report, *victim);
}
