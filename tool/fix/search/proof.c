/* Each round compiles the patches proved so far with one new candidate for each loop, and checks
   every promise again. A compile error or a regression that no one patch answers for is found by
   halving the round. The search ends with a compile of exactly the proved patches. */
#include "tool/fix/search/proof.h"

#include "model/rule_list.h"
#include "tool/common/console.h"
#include "tool/fix/remedies/inner_simd.h"

#include <string.h>

static edit_list edits_of(struct arena *arena, patch_list patches)
{
    edit_list edits = {0};
    list_each (patch, patches)
        list_append(arena, edits, (*patch)->edits);
    return edits;
}

struct text *patches_apply(const struct version *base, patch_list patches)
{
    edit_list edits = edits_of(base->text->arena, patches);
    return text_edit(base->text, &edits);
}

/* As edits_move needs them. */
static edit_list sorted_edits(const struct version *base, patch_list patches)
{
    edit_list edits = edits_of(base->text->arena, patches);
    text_edit(base->text, &edits);
    return edits;
}

static bool is_at(const struct version *version, struct place place, int line, int offset)
{
    return place.line == line && recipe_owns(version->recipe, place) &&
           (offset < 0 || text_offset(version->text, place) == offset);
}

const struct finding *version_finding_on(const struct version *version, int line, const char *rule)
{
    list_each (finding, version->record->findings)
        if (is_at(version, (*finding)->place, line, -1) && strcmp((*finding)->rule, rule) == 0)
            return *finding;
    return NULL;
}

/* How good a fate is. Straight-line code is as good as a vector loop. */
static int merit(const struct loop_entry *loop)
{
    return loop->fate == FATE_SCALAR ? 0 : (loop->fate == FATE_MIXED ? 1 : 2);
}

bool version_vectorizes(const struct version *version, int offset)
{
    int line = text_line(version->text, offset);
    bool found = false;
    list_each (loop, version->record->loops)
        found |= is_at(version, loop->place, line, offset) &&
                 (loop->fate == FATE_VECTOR || loop->fate == FATE_MIXED ||
                  loop->fate == FATE_LIBRARY_CALL);
    return found && !version_finding_on(version, line, "vec-fp-reduction");
}

static bool runs_in_parallel(const struct version *version, int offset)
{
    list_each (loop, version->record->loops)
        if (is_at(version, loop->place, text_line(version->text, offset), offset))
            return loop->parallel == PARALLEL_ALREADY;
    return false;
}

/* Null, or how the promise is broken at that mark. */
static const char *check_promise(const struct version *after, const struct patch *patch, int mark)
{
    switch (patch->promise) {
    case PROMISE_VECTOR:
        return version_vectorizes(after, mark) ? NULL : "GCC still does not vectorize the loop";
    case PROMISE_PARALLEL:
        return runs_in_parallel(after, mark) ? NULL : "the loop still does not run in parallel";
    default:
        return version_finding_on(after, text_line(after->text, mark), patch->finding->rule)
                   ? "the finding remains"
                   : NULL;
    }
}

static bool is_good(const struct loop_entry *loop)
{
    return loop->vector_bytes || loop->fate == FATE_LIBRARY_CALL;
}

/* A loop whose text was replaced cannot be followed: see patch_replaces_good_loop. */
static bool got_worse(const struct version *before, const struct version *after,
                      const edit_list *edits, const struct loop_entry *loop)
{
    bool own = recipe_owns(before->recipe, loop->place), found = false;
    int offset = own ? edits_move(edits, text_offset(before->text, loop->place)) : 0;
    if (offset < 0)
        return false;
    int line = own ? text_line(after->text, offset) : loop->place.line;
    list_each (now, after->record->loops) {
        bool same = own ? is_at(after, now->place, line, offset)
                        : now->place.line == line && now->place.column == loop->place.column &&
                              strcmp(now->place.file, loop->place.file) == 0;
        if (same && merit(now) >= merit(loop))
            return false;
        found |= same;
    }
    return found;
}

/* What GCC makes of such a loop for the host is only a fallback. */
static bool moves_to_device(const struct version *before, patch_list patches,
                            const struct loop_entry *loop)
{
    list_each (patch, patches)
        if (strcmp((*patch)->finding->rule, "gpu-offload") == 0)
            list_each (fixit, (*patch)->finding->fixits)
                list_each (nest, before->record->loops)
                    if (is_at(before, nest->place, fixit->place.line, -1) &&
                        recipe_owns(before->recipe, loop->place) &&
                        loop->place.line >= nest->place.line && loop->place.line <= nest->last_line)
                        return true;
    return false;
}

/* The patch that gives threads to that loop or to one around it, or null. */
static struct patch *threads_around(const struct version *before, patch_list patches,
                                    const struct loop_entry *loop)
{
    list_each (patch, patches)
        if ((*patch)->promise == PROMISE_PARALLEL && recipe_owns(before->recipe, loop->place) &&
            range_holds((*patch)->claim, text_offset(before->text, loop->place)))
            return *patch;
    return NULL;
}

static const struct loop_entry *first_regression(const struct version *before,
                                                 const struct version *after, patch_list patches,
                                                 bool is_lenient)
{
    edit_list edits = sorted_edits(before, patches);
    list_each (loop, before->record->loops)
        if (is_good(loop) && got_worse(before, after, &edits, loop) &&
            !moves_to_device(before, patches, loop) &&
            !(is_lenient && threads_around(before, patches, loop)))
            return loop;
    return NULL;
}

const struct loop_entry *version_regression(const struct version *before,
                                            const struct version *after, patch_list patches)
{
    return first_regression(before, after, patches, false);
}

/* GCC forgets what it knew of overlaps when it moves a loop into a parallel region. Returns whether
   some patch has grown, to tell it again. */
static bool restore_vectors(const struct version *before, const struct version *after,
                            patch_list patches)
{
    edit_list edits = sorted_edits(before, patches);
    bool grown = false;
    list_each (loop, before->record->loops) {
        struct patch *patch = threads_around(before, patches, loop);
        if (patch && is_good(loop) && !moves_to_device(before, patches, loop) &&
            got_worse(before, after, &edits, loop))
            grown |= patch_add_inner_simd(patch, loop);
    }
    return grown;
}

bool patch_replaces_good_loop(const struct patch *patch)
{
    const struct version *version = patch->version;
    list_each (loop, version->record->loops) {
        int offset = text_offset(version->text, loop->place);
        /* A new order keeps each loop's text, and promises vectors where there were some. */
        if (!is_good(loop) || !recipe_owns(version->recipe, loop->place) ||
            rule_list_selects("mem-order,mem-tile", patch->finding->rule))
            continue;
        list_each (edit, patch->edits)
            if (range_holds((*edit)->range, offset) && version_vectorizes(version, offset))
                return true;
    }
    return false;
}

/* The one patch that is in the loop's function, or null. */
static struct patch *culprit(const struct version *base, patch_list batch,
                             const struct loop_entry *loop)
{
    struct patch *found = NULL;
    list_each (patch, batch) {
        if (!recipe_owns(base->recipe, loop->place) ||
            !range_holds((*patch)->function, text_offset(base->text, loop->place)))
            continue;
        if (found)
            return NULL;
        found = *patch;
    }
    return found;
}

static patch_list survivors(struct arena *arena, patch_list first, patch_list second)
{
    patch_list left = {0};
    for (int i = 0; i < first.count + second.count; i++) {
        struct patch *patch = i < first.count ? first.items[i] : second.items[i - first.count];
        if (!patch->failure)
            list_push(arena, left, patch);
    }
    return left;
}

static void check_promises(const struct version *after, patch_list patches)
{
    list_each (patch, patches)
        list_each (edit, (*patch)->edits)
            list_each (mark, (*edit)->marks)
                if (!(*patch)->failure)
                    (*patch)->failure = check_promise(after, *patch, *mark);
}

/* Adds the batch's good patches to the proved ones. proof->record is left null unless the last
   compile was of exactly those. */
static void try_batch(struct proof *proof, patch_list batch)
{
    const struct version *base = proof->base;
    struct arena *arena = base->text->arena;
    patch_list all = survivors(arena, proof->proved, batch);
    edit_list edits = edits_of(arena, all);
    struct version after = {.recipe = base->recipe, .text = text_edit(base->text, &edits)};
    const char *error;
    after.record = recipe_compile(base->recipe, after.text, "", &error);
    proof->record = NULL;

    if (after.record && restore_vectors(base, &after, all)) {
        try_batch(proof, batch);
        return;
    }
    const struct loop_entry *worse =
        after.record ? first_regression(base, &after, all, proof->is_lenient) : NULL;
    if (after.record && !worse) {
        check_promises(&after, all);
        proof->proved = survivors(arena, all, (patch_list){0});
        proof->text = after.text;
        proof->record = proof->proved.count == all.count ? after.record : NULL;
        return;
    }
    if (batch.count == 0) {
        batch = proof->proved;
        proof->proved = (patch_list){0};
    }
    struct patch *blamed = worse ? culprit(base, batch, worse) : NULL;
    blamed = batch.count == 1 ? batch.items[0] : blamed;
    if (!blamed) {
        int half = batch.count / 2;
        try_batch(proof, (patch_list){batch.items, half, half});
        try_batch(proof, (patch_list){batch.items + half, batch.count - half, 0});
        return;
    }
    blamed->failure = worse ? arena_format(arena, "the loop at line %d of %s gets worse",
                                           recipe_owns(base->recipe, worse->place)
                                               ? text_origin(base->text, worse->place.line)
                                               : worse->place.line,
                                           worse->function)
                            : arena_format(arena, "it does not compile: %s", error);
    if (batch.count > 1)
        try_batch(proof, survivors(arena, batch, (patch_list){0}));
}

static bool clashes_with(const struct patch *patch, patch_list others)
{
    list_each (other, others)
        if (patches_clash(patch, *other))
            return true;
    return false;
}

struct proof proof_search(const struct version *base, patch_list candidates, bool is_lenient)
{
    struct arena *arena = base->text->arena;
    struct proof proof = {.base = base, .is_lenient = is_lenient};
    for (int total = candidates.count;;) {
        progress("proving patches", total - candidates.count, total);
        patch_list batch = {0}, later = {0};
        list_each (patch, candidates) {
            if (clashes_with(*patch, proof.proved))
                continue;
            if (clashes_with(*patch, batch))
                list_push(arena, later, *patch);
            else
                list_push(arena, batch, *patch);
        }
        if (batch.count == 0 && (proof.record || proof.proved.count == 0)) {
            progress("proving patches", total, total);
            return proof;
        }
        try_batch(&proof, batch);
        candidates = later;
    }
}
