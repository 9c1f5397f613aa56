/* One finding for all the loops of a unit that only the flags keep scalar. */
#include "analysis/cost/speedup.h"
#include "analysis/cost/work.h"
#include "analysis/profile/weigh.h"
#include "rules/check.h"
#include "rules/rule.h"

#include <string.h>

enum { MOST_LISTED = 6 };

struct cause {
    const char *problem, *flag;
};

static struct cause cause_of(struct arena *arena, const struct flags *flags)
{
    if (flags->for_size || flags->for_debug)
        return (struct cause){flags->for_size ? "-Os does not vectorize" : "-Og does not vectorize",
                              "-O3"};
    if (flags->level == 0 || (!flags->vectorize && !flags->vectorize_refused))
        return (struct cause){arena_format(arena, "-O%d does not run the vectorizer", flags->level),
                              "-O3"};
    if (!flags->vectorize)
        return (struct cause){"-fno-tree-vectorize switches the vectorizer off",
                              "-ftree-vectorize"};
    return (struct cause){
        flags->cost_model == COST_VERY_CHEAP
            ? arena_format(arena,
                           "the cost model at -O%d, -fvect-cost-model=very-cheap, allows no "
                           "run-time check and no leftover iterations",
                           flags->level)
            : "-fvect-cost-model=cheap allows no run-time check",
        "-fvect-cost-model=dynamic"};
}

static bool outweighs(struct unit *unit, const struct source_loop *a, const struct source_loop *b)
{
    bool refused = b->function->flags.vectorize_refused;
    if (refused != a->function->flags.vectorize_refused)
        return refused;
    return loop_total_work(unit, a->loop) > loop_total_work(unit, b->loop);
}

static void check(struct unit_check *check)
{
    const held_loops *held = check_held_loops(check);
    const struct source_loop *best = NULL;
    list_each (loop, *held)
        if (check_allows(check, "build-vectorizer-off", loop->source->place) &&
            (!best || outweighs(check->unit, loop->source, best)))
            best = loop->source;
    if (!best)
        return;
    struct cause cause = cause_of(check->arena, &best->function->flags);
    struct finding *finding =
        check_report_loop(check, "build-vectorizer-off", best, "%s", cause.problem);
    struct map listed = {0};
    list_each (loop, *held) {
        struct place place = loop->source->place;
        if (strcmp(cause_of(check->arena, &loop->source->function->flags).problem, cause.problem) !=
                0 ||
            !check_allows(check, "build-vectorizer-off", place))
            continue;
        void **seen = map_at_text(check->arena, &listed,
                                  arena_format(check->arena, "%d:%s", place.line, place.file));
        if (!*seen && listed.count <= MOST_LISTED)
            finding_note(check->arena, finding, place,
                         "nothing else was found to keep this loop in '%s' scalar",
                         loop->source->function->title);
        if (!*seen)
            list_push(check->arena, finding->spans, (struct loop_span){place, loop->lanes});
        *seen = loop;
        finding->worthwhile |= loop->computes;
    }
    finding->message = arena_format(check->arena, "%zu %s scalar: %s", listed.count,
                                    listed.count == 1 ? "loop stays" : "loops stay", cause.problem);
    finding_note(check->arena, finding, finding->place, "compile with %s%s",
                 best->function->flags.vectorize ? "-O3, or add " : "", cause.flag);
    detail_add(check->arena, &finding->details, "flag", "%s", cause.flag);
    finding->speedup = lanes_speedup(2);
}

const struct rule rule_build_vectorizer_off = {.id = "build-vectorizer-off",
                                               .summary = "the compiler's flags keep loops scalar",
                                               .check_unit = check,
                                               .weigh = weigh_flag};
