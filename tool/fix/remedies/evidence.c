#include "tool/fix/remedies/evidence.h"

static const char *opacity_text(struct arena *arena, const struct loop_evidence *given)
{
    static const char *const texts[] = {
        [OPACITY_CALL] = "it makes a call whose effects are unknown",
        [OPACITY_EXITS] = "it has more than one exit",
        [OPACITY_SIZE] = "it has too many memory accesses",
        [OPACITY_ORDERED] = "it has volatile, atomic or OpenMP operations",
        [OPACITY_FRESH] = "each iteration has memory of its own",
        [OPACITY_UNPLACED] = "GCC does not say where one of its accesses is",
        [OPACITY_IRREGULAR] = "its control flow is irregular"};
    return given->opacity == OPACITY_ALIASED
               ? arena_format(arena, "'%s' may change under another name", given->variable)
               : texts[given->opacity];
}

struct evidence evidence_read(const struct text *text, const struct loop_entry *entry)
{
    static const struct evidence none = {.opaque = "it was not analysed",
                                         .licences = LICENCE_ROUNDING};
    if (!entry || entry->evidence.count != 1)
        return none;
    struct arena *arena = text->arena;
    const struct loop_evidence *given = entry->evidence.items;
    struct evidence evidence = {.opaque = opacity_text(arena, given),
                                .licences = given->licences,
                                .computes_reals = given->computes_reals,
                                .recurrences = given->recurrences};
    list_each (access, given->accesses)
        list_push(arena, evidence.touches,
                  (struct touch){text_offset(text, access->place), access->object, access->writes,
                                 access->fixed, access->is_pointer});
    const struct touch *touches = evidence.touches.items;
    list_each (dependence, given->dependences) {
        if (dependence->source >= evidence.touches.count ||
            dependence->sink >= evidence.touches.count)
            return none;
        list_push(arena, evidence.conflicts,
                  (struct conflict){&touches[dependence->source], &touches[dependence->sink],
                                    dependence->carried});
    }
    list_append(arena, evidence.provisos, given->provisos);
    list_each (inner, given->interchangeable)
        list_push(arena, evidence.interchangeable, text_offset(text, inner->place));
    return evidence;
}

bool evidence_is_stable(struct arena *arena, const struct evidence *evidence,
                        const struct touch *touch, obligation_list *obligations)
{
    list_each (conflict, evidence->conflicts)
        if (conflict->source == touch || conflict->sink == touch)
            return false;
    list_each (proviso, evidence->provisos)
        if (proviso->objects[0] == touch->object || proviso->objects[1] == touch->object)
            obligations_add(arena, obligations, &proviso->obligations);
    return !touch->writes;
}

bool evidence_reads_are_stable(struct arena *arena, const struct evidence *evidence,
                               struct range range, obligation_list *obligations)
{
    list_each (touch, evidence->touches)
        if (range_holds(range, touch->offset) &&
            !evidence_is_stable(arena, evidence, touch, obligations))
            return false;
    return !evidence->opaque;
}

void evidence_oblige(struct arena *arena, const struct evidence *evidence,
                     obligation_list *obligations)
{
    list_each (proviso, evidence->provisos)
        obligations_add(arena, obligations, &proviso->obligations);
}
