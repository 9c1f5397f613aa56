#include "rules/mem/nests.h"

#include "analysis/cost/speedup.h"
#include "analysis/cost/work.h"

const char *loop_title(struct unit *unit, struct loop *loop)
{
    const struct variable *index = loop_index(unit, loop);
    return index ? arena_format(unit->arena, "'%s'", index->name)
           : loop->source->implicit
               ? "the section"
               : arena_format(unit->arena, "line %d", loop->source->place.line);
}

double references_footprint(struct nest *nest, const struct band *band, int first,
                            const access_list *references, bool *known)
{
    double bytes = 0;
    *known = true;
    list_each (reference, *references) {
        bool counted;
        bytes += reference_footprint(nest, band, first, *reference, &counted);
        *known &= counted;
    }
    return bytes;
}

double vector_work(struct unit *unit, struct loop *loop)
{
    int bytes = loop->source->implicit ? loop->function->flags.vector_bytes
                                       : loop->source->entry.vector_bytes;
    return loop_iteration_work(unit, loop) / lanes_speedup(bytes / (int)sizeof(double));
}

void describe_motion(struct unit_check *check, struct finding *finding, const struct band *band,
                     const struct motion *motion)
{
    struct arena *arena = check->arena;
    finding->licences |= motion->licences;
    if (!check->unit->details || motion->tangled || motion->guarded)
        return;
    for (int i = 0; i < band->count; i++)
        if (band->loops[i]->source->implicit || band->loops[i]->source->construct)
            return;
    for (int i = 0; i < band->count; i++) {
        struct place place = band->loops[i]->source->place;
        detail_add(arena, &finding->details, "loop", "%d:%d", place.line, place.column);
    }
    /* An internal procedure would still read the variable, and not its array. */
    bool calls = false;
    for_each_value (value, band->loops[0]->blocks)
        calls |= value->inlined != NULL;
    list_each (variable, motion->expanded) {
        const struct type *type = (*variable)->type;
        detail_add(arena, &finding->details, "expand", "%s", (*variable)->name);
        if (check->unit->language == LANGUAGE_FORTRAN)
            detail_add(arena, &finding->details, "type", "%s",
                       type->name && type->kind <= TYPE_COMPLEX && !calls ? type->name : "");
    }
    if (motion->triangular)
        detail_add(arena, &finding->details, "triangular", "yes");
}

void weigh_traffic(struct claim *claim)
{
    claim->leaves_open = true;
    list_each (hit, claim->hits) {
        const struct code_loop *loop = hit->sample->loop;
        if (hit->sample->state == STATE_RUNNING && !hit->sample->kernel &&
            claim->finding->speedup > 1 && (!loop || loop->level > LEVEL_2))
            claim_as_promised(claim, hit->sample);
    }
    claim_settle(claim);
}

const char *bytes_text(struct arena *arena, double bytes)
{
    const double kibibyte = 1024, mebibyte = kibibyte * kibibyte;
    return bytes >= 1000 * kibibyte ? arena_format(arena, "%.3g MiB", bytes / mebibyte)
           : bytes >= 1000          ? arena_format(arena, "%.3g KiB", bytes / kibibyte)
                                    : arena_format(arena, "%.0f bytes", bytes);
}
