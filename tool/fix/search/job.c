/* The file is patched in passes until none finds anything, since one patch can open the way for
   another. That is also why fixing a fixed file changes nothing. */
#include "tool/fix/search/job.h"

#include "rules/driver/registry.h"
#include "tool/common/console.h"
#include "tool/fix/remedies/remedies.h"
#include "tool/fix/search/proof.h"
#include "tool/fix/syntax/macros.h"

#include <glib.h>
#include <string.h>

enum { MOST_PASSES = 12 };
static const double HOT_GAIN = 1.05;

static void add_remark(struct job *job, enum verdict verdict, const struct version *version,
                       const struct finding *finding, const char *text)
{
    struct remark remark = {verdict, text_origin(version->text, finding->place.line), finding->rule,
                            text};
    list_each (known, job->remarks)
        if (known->line == remark.line && verdict != VERDICT_PROVED && !strcmp(known->text, text))
            return;
    list_push(job->recipe.arena, job->remarks, remark);
}

static bool is_vector_rule(const struct finding *finding)
{
    return g_str_has_prefix(finding->rule, "vec-");
}

/* No compile can show that such a loop is cured, so it needs the trial. */
static void add_measured(const struct job *job, const struct version *version, finding_list *chosen)
{
    if (!job->request->trial || !rule_list_selects(job->request->rules, "par-imbalance"))
        return;
    list_each (loop, version->record->loops)
        if (recipe_owns(&job->recipe, loop->place) &&
            profile_saw_imbalance(job->request->profile, job->recipe.path,
                                  text_origin(version->text, loop->place.line)))
            finding_add(job->recipe.arena, chosen, "par-imbalance", loop->place, loop->function, "")
                ->status = STATUS_MEASURED;
}

static bool is_hot(const struct job *job, const struct version *version,
                   const struct finding *finding)
{
    return profile_gain(job->request->profile, job->recipe.path,
                        text_origin(version->text, finding->place.line)) >= HOT_GAIN;
}

/* Vectorizing comes before threads, since a loop under a directive can no longer be rewritten.
   Threads are offered only where they are worth starting. */
static finding_list chosen_findings(const struct job *job, const struct version *version)
{
    finding_list chosen = {0};
    for (int vector = 1; vector >= 0; vector--)
        list_each (slot, version->record->findings) {
            struct finding *finding = *slot;
            bool asked_for = job->request->rules && strstr(job->request->rules, "gpu-");
            if (is_vector_rule(finding) == vector && recipe_owns(&job->recipe, finding->place) &&
                rule_list_selects(job->request->rules, finding->rule) &&
                (finding->worthwhile || !finding->scales || is_hot(job, version, finding)) &&
                (asked_for || !g_str_has_prefix(finding->rule, "gpu-")))
                list_push(job->recipe.arena, chosen, finding);
        }
    add_measured(job, version, &chosen);
    return chosen;
}

static void try_flag(struct job *job, const struct version *base, finding_list findings,
                     const char *flag)
{
    const char *error;
    struct version after = *base;
    after.record = recipe_compile(&job->recipe, base->text, flag, &error);
    if (!after.record)
        return;
    const struct loop_entry *worse = version_regression(base, &after, (patch_list){0});
    struct arena *arena = job->recipe.arena;
    const char *text = worse ? arena_format(arena, "%s vectorizes it, but makes a loop in %s worse",
                                            flag, worse->function)
                             : arena_format(arena, "the flag %s vectorizes it", flag);
    list_each (finding, findings) {
        int offset = text_offset(base->text, (*finding)->place);
        if (g_strcmp0(detail_get(&(*finding)->details, "flag"), flag) == 0 &&
            version_vectorizes(&after, offset) && !version_vectorizes(base, offset))
            add_remark(job, worse ? VERDICT_DROPPED : VERDICT_FLAG, base, *finding, text);
    }
}

static void try_flags(struct job *job, const struct version *base)
{
    finding_list findings = chosen_findings(job, base);
    text_list flags = {0};
    list_each (finding, findings)
        if (detail_get(&(*finding)->details, "flag"))
            text_list_add(job->recipe.arena, &flags, detail_get(&(*finding)->details, "flag"));
    for (int i = 0; i <= flags.count; i++) {
        progress("trying flags", i, flags.count);
        if (i < flags.count)
            try_flag(job, base, findings, flags.items[i]);
    }
}

/* The same candidate in the same function would only fail again. */
static void **tried_slot(struct job *job, const struct version *version, const struct patch *patch)
{
    struct range function = patch->function;
    uint64_t key[] = {
        hash_bytes(version->text->bytes + function.begin, function.end - function.begin),
        hash_bytes(patch->title, strlen(patch->title)), patch->claim.begin - function.begin,
        patch->edits.count};
    return map_at_bytes(job->recipe.arena, &job->tried, key, sizeof key);
}

static patch_list gather_candidates(struct job *job, struct version *version)
{
    struct arena *arena = job->recipe.arena;
    patch_list candidates = {0};
    finding_list findings = chosen_findings(job, version);
    list_each (finding, findings) {
        struct site site = {.arena = arena,
                            .version = version,
                            .syntax = version->syntax,
                            .text = version->text,
                            .finding = *finding,
                            .offset = text_offset(version->text, (*finding)->place)};
        remedies_offer(&site);
        if (site.offers.count == 0 && site.obstacle && version->text == job->original)
            add_remark(job, VERDICT_LEFT, version, *finding, site.obstacle);
        list_each (patch, site.offers) {
            void **tried = tried_slot(job, version, *patch);
            const struct patch *twin = *tried;
            if (patch_replaces_good_loop(*patch))
                continue;
            if (!job->request->unsafe && !patch_is_safe(*patch))
                add_remark(job, VERDICT_WITHHELD, version, *finding, (*patch)->title);
            else if (!twin || (!twin->failure && twin->version != version))
                list_push(arena, candidates, *tried = *patch);
        }
    }
    return candidates;
}

struct ranking {
    const struct job *job;
    const struct version *version;
};

static double heat_of(const struct ranking *ranking, const struct patch *patch)
{
    return profile_gain(ranking->job->request->profile, ranking->job->recipe.path,
                        text_origin(ranking->version->text, patch->finding->place.line));
}

static int compare_heat(const void *a, const void *b, void *ranking)
{
    double x = heat_of(ranking, *(struct patch *const *)a);
    double y = heat_of(ranking, *(struct patch *const *)b);
    return (x < y) - (x > y);
}

/* Each patch is timed on top of those before it. What is left is proved once more, by itself. */
static void measure(struct job *job, struct proof *proof)
{
    patch_list kept = {0}, proved = proof->proved;
    struct ranking ranking = {job, proof->base};
    g_qsort_with_data(proved.items, proved.count, sizeof *proved.items, compare_heat, &ranking);
    for (int i = 0; i < proved.count; i++) {
        struct patch *patch = proved.items[i];
        progress("timing patches", i, proved.count);
        list_push(job->recipe.arena, kept, patch);
        patch->failure =
            trial_judge(job->request->trial, job->recipe.path, patches_apply(proof->base, kept),
                        !patch->finding->defect, &patch->gain);
        kept.count -= patch->failure != NULL;
    }
    progress("timing patches", proved.count, proved.count);
    if (kept.count < proved.count)
        *proof = proof_search(proof->base, kept);
}

static const char *describe(struct arena *arena, const struct patch *patch)
{
    const char *text = patch->title;
    if (patch->gain > 0)
        text = arena_format(arena, "%s; the run is %.2f times as fast", text, patch->gain);
    return patch_is_safe(patch)
               ? text
               : arena_format(arena, "%s (unsafe: %s)", text, patch_caveats(arena, patch));
}

/* Moves the version on. False if there is nothing more to try. */
static bool run_pass(struct job *job, struct version **current, const text_list *parser_arguments)
{
    struct arena *arena = job->recipe.arena;
    struct version *version = *current;
    if (chosen_findings(job, version).count == 0)
        return false;
    if (job->recipe.language != LANGUAGE_FORTRAN)
        version->syntax = syntax_parse(version->text, job->recipe.path, parser_arguments);
    if (job->recipe.language != LANGUAGE_FORTRAN && !version->syntax) {
        complain("%s: libclang cannot read it, so it gets no patches", job->recipe.name);
        return false;
    }
    version->fuses =
        job->recipe.fuses ||
        (job->recipe.contracts && version->syntax &&
         syntax_traits(version->syntax, version->syntax->root->range) & TRAIT_RETARGETS);
    patch_list candidates = gather_candidates(job, version);
    if (version->syntax)
        syntax_close(version->syntax);

    struct proof proof = proof_search(version, candidates);
    bool any_proved = proof.proved.count > 0;
    if (job->request->trial)
        measure(job, &proof);
    list_each (patch, candidates)
        if ((*patch)->failure)
            add_remark(job, VERDICT_DROPPED, version, (*patch)->finding,
                       arena_format(arena, "%s: %s", (*patch)->title, (*patch)->failure));
    list_each (patch, proof.proved)
        add_remark(job, VERDICT_PROVED, version, (*patch)->finding, describe(arena, *patch));
    *current = arena_new(arena, struct version);
    **current = (struct version){.recipe = version->recipe,
                                 .text = proof.proved.count ? proof.text : version->text,
                                 .record = proof.proved.count ? proof.record : version->record};
    return any_proved;
}

const char *job_run(struct job *job)
{
    struct arena *arena = job->recipe.arena;
    const char *error;
    struct version first = {.recipe = &job->recipe, .text = job->original}, *version = &first;
    first.record = recipe_compile(&job->recipe, job->original, "", &error);
    if (!first.record)
        return arena_format(arena, "it does not compile: %s", error);
    job->result = job->original;
    if (g_regex_match_simple("^[ \\t]*#[ \\t]*(line\\b|[0-9])", job->original->bytes,
                             G_REGEX_MULTILINE | G_REGEX_RAW, 0)) {
        complain(
            "%s: it has #line directives, which hide where its loops are, so it gets no patches",
            job->recipe.name);
        return NULL;
    }
    try_flags(job, &first);
    text_list parser_arguments = recipe_parser_arguments(&job->recipe);
    for (int pass = 0; pass < MOST_PASSES && run_pass(job, &version, &parser_arguments);)
        pass++;
    job->result = version->text;
    return NULL;
}
