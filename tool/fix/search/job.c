/* The file is patched in passes until none finds anything, since one patch can open the way for
   another. That is also why fixing a fixed file changes nothing. */
#include "tool/fix/search/job.h"

#include "rules/driver/registry.h"
#include "tool/common/console.h"
#include "tool/fix/remedies/remedies.h"
#include "tool/fix/remedies/short_loops.h"
#include "tool/fix/syntax/macros.h"

#include <glib.h>
#include <string.h>

enum { MOST_PASSES = 12, FEWEST_SAMPLES = 4 };
static const double HOT_GAIN = 1.01, CLEAR_SPEEDUP = 1.5;

void job_remark(struct job *job, enum verdict verdict, const struct version *version,
                const struct finding *finding, const char *text)
{
    struct remark remark = {verdict, text_origin(version->text, finding->place.line), finding->rule,
                            text};
    list_each (known, job->remarks)
        if (known->line == remark.line && verdict != VERDICT_PROVED && !strcmp(known->text, text))
            return;
    list_push(job->recipe.arena, job->remarks, remark);
}

static int turn_of(const struct finding *finding)
{
    return rule_list_selects("mem-*,op-*", finding->rule) ? 0
           : g_str_has_prefix(finding->rule, "vec-")      ? 1
                                                          : 2;
}

/* No compile can show that such a loop is cured, so it needs the trial. */
static void add_measured(const struct job *job, const struct version *version, finding_list *chosen)
{
    if (!(job->request->trial || job->request->least_share > 0) ||
        !rule_list_selects(job->request->rules, "par-imbalance"))
        return;
    list_each (loop, version->record->loops)
        if (recipe_owns(&job->recipe, loop->place) &&
            profile_saw_imbalance(job->request->profile, job->recipe.path,
                                  text_origin(version->text, loop->place.line)))
            finding_add(job->recipe.arena, chosen, "par-imbalance", loop->place, loop->function, "")
                ->status = STATUS_MEASURED;
}

struct lines finding_lines(const struct version *version, const struct finding *finding)
{
    return (struct lines){version->recipe->path, text_origin(version->text, finding->first_line),
                          text_origin(version->text, finding->last_line)};
}

/* Whether a finding that is not printed by default gets a patch without a profile. One that only
   trades an operation for another would clutter cold code, unless it was asked for. */
static bool is_cheap_to_follow(const struct request *request, const struct finding *finding)
{
    if (!rule_list_selects("mem-*,op-*", finding->rule))
        return !finding->scales;
    return (request->rules && strstr(request->rules, finding->rule)) ||
           (rule_list_selects("mem-order,op-power", finding->rule) &&
            finding->speedup >= CLEAR_SPEEDUP);
}

static bool is_worth_a_patch(const struct job *job, const struct version *version,
                             const struct finding *finding)
{
    const struct request *request = job->request;
    const char *path = job->recipe.path;
    if (request->least_share == 0)
        return finding->worthwhile || is_cheap_to_follow(request, finding) ||
               profile_gain(request->profile, path,
                            text_origin(version->text, finding->place.line)) >= HOT_GAIN;
    struct heat heat = profile_heat(request->profile, finding_lines(version, finding));
    return !finding->defect && heat.share >= request->least_share && heat.samples >= FEWEST_SAMPLES;
}

/* New orders come before vectors and those before threads, since a loop under a directive can no
   longer be rewritten. Threads are offered only where they are worth starting. */
static finding_list chosen_findings(const struct job *job, const struct version *version)
{
    finding_list chosen = {0};
    for (int turn = 0; turn < 3; turn++)
        list_each (slot, version->record->findings) {
            struct finding *finding = *slot;
            bool asked_for = job->request->rules && strstr(job->request->rules, "gpu-");
            if (turn_of(finding) == turn && recipe_owns(&job->recipe, finding->place) &&
                rule_list_selects(job->request->rules, finding->rule) &&
                (!finding->scales || !job->request->is_serial) &&
                is_worth_a_patch(job, version, finding) &&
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
        if (g_strcmp0(detail_get(&(*finding)->details, "flag"), flag) != 0)
            continue;
        if (strcmp((*finding)->rule, "build-target") == 0 && !worse &&
            !version_finding_on(&after, (*finding)->place.line, (*finding)->rule))
            job_remark(job, VERDICT_FLAG, base, *finding,
                       arena_format(arena, "the flag %s makes it one instruction", flag));
        else if (version_vectorizes(&after, offset) && !version_vectorizes(base, offset))
            job_remark(job, worse ? VERDICT_DROPPED : VERDICT_FLAG, base, *finding, text);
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

struct lines patch_lines(const struct patch *patch)
{
    const struct text *text = patch->version->text;
    return (struct lines){patch->version->recipe->path,
                          text_origin(text, text_line(text, patch->claim.begin)),
                          text_origin(text, text_line(text, patch->claim.end))};
}

void job_forget_failures(struct job *job)
{
    int kept = 0;
    list_each (remark, job->remarks)
        if (remark->verdict != VERDICT_DROPPED)
            job->remarks.items[kept++] = *remark;
    job->remarks.count = kept;
    job->tried = (struct map){0};
}

static char REFUSED, REFUSED_AS_SLOWER; /* their addresses are the values in the map */

void job_refuse(struct job *job, const struct patch *patch, bool was_slower)
{
    *map_at_text(job->recipe.arena, &job->refused, patch->key) =
        was_slower ? &REFUSED_AS_SLOWER : &REFUSED;
}

/* Threads that slowed their loop get another chance, for its long entries alone. */
static bool is_refused(const struct job *job, struct site *site, struct patch *patch)
{
    patch->key = arena_format(site->arena, "%d %s", patch_lines(patch).first, patch->title);
    if (map_get_text(&job->refused, patch->key) == &REFUSED_AS_SLOWER &&
        patch_skip_short_entries(site, patch))
        patch->key = arena_format(site->arena, "%d %s", patch_lines(patch).first, patch->title);
    return map_get_text(&job->refused, patch->key);
}

/* A finding's last note is its remedy. */
static void refuse_for_want_of_remedy(struct site *site)
{
    const note_list *notes = &site->finding->notes;
    site_refuse(site, notes->count ? arena_format(site->arena, "this takes a change by hand: %s",
                                                  list_last(*notes).message)
                                   : "no patch is known for it");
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
        if (site.offers.count == 0 && (*finding)->worthwhile &&
            !detail_get(&(*finding)->details, "flag"))
            refuse_for_want_of_remedy(&site);
        if (site.offers.count == 0 && site.obstacle &&
            (version->text == job->original || job->request->least_share > 0))
            job_remark(job, VERDICT_LEFT, version, *finding, site.obstacle);
        list_each (patch, site.offers) {
            if (patch_replaces_good_loop(*patch) || is_refused(job, &site, *patch))
                continue;
            void **tried = tried_slot(job, version, *patch);
            const struct patch *twin = *tried;
            if (!job->request->unsafe && !patch_is_safe(*patch))
                job_remark(job, VERDICT_WITHHELD, version, *finding, (*patch)->title);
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

/* Tries the batch on top of the patches that are kept, and adds it to them if it wins. */
static bool time_batch(struct job *job, const struct version *base, patch_list *kept,
                       patch_list batch, bool *tied)
{
    struct arena *arena = job->recipe.arena;
    patch_list all = {0};
    list_append(arena, all, *kept);
    list_append(arena, all, batch);
    struct challenge challenge = {.path = job->recipe.path, .version = patches_apply(base, all)};
    list_each (patch, batch) {
        challenge.timed |= !(*patch)->finding->defect;
        challenge.adds_threads |= patch_adds_threads(*patch);
    }
    const char *failure = trial_judge(job->request->trial, &challenge);
    if (!failure || batch.count == 1)
        list_each (patch, batch) {
            (*patch)->failure = failure;
            (*patch)->gain = challenge.gain;
            (*patch)->partners = batch.count - 1;
        }
    *kept = failure ? *kept : all;
    *tied = challenge.tied;
    return !failure;
}

/* Each patch is timed on top of those before it, and then all together that gain too little alone.
   What is left is proved once more, by itself. */
static void measure(struct job *job, struct proof *proof)
{
    patch_list kept = {0}, small = {0}, proved = proof->proved;
    struct ranking ranking = {job, proof->base};
    g_qsort_with_data(proved.items, proved.count, sizeof *proved.items, compare_heat, &ranking);
    bool tied;
    for (int i = 0; i < proved.count; i++) {
        progress("timing patches", i, proved.count);
        if (!time_batch(job, proof->base, &kept, (patch_list){proved.items + i, 1, 1}, &tied) &&
            tied)
            list_push(job->recipe.arena, small, proved.items[i]);
    }
    if (small.count > 1)
        time_batch(job, proof->base, &kept, small, &tied);
    progress("timing patches", proved.count, proved.count);
    if (kept.count < proved.count)
        *proof = proof_search(proof->base, kept, false);
}

static const char *describe(struct arena *arena, const struct patch *patch)
{
    const char *text = patch->title;
    if (patch->gain > 0)
        text = arena_format(arena, "%s; %sthe run is %.2f times as fast", text,
                            patch->partners ? arena_format(arena, "with %d more, ", patch->partners)
                                            : "",
                            patch->gain);
    return patch_is_safe(patch)
               ? text
               : arena_format(arena, "%s (unsafe: %s)", text, patch_caveats(arena, patch));
}

patch_list job_candidates(struct job *job, struct version *version)
{
    if (chosen_findings(job, version).count == 0)
        return (patch_list){0};
    if (job->recipe.language != LANGUAGE_FORTRAN) {
        const struct recipe *recipe = &job->recipe;
        text_list arguments = recipe_parser_arguments(recipe);
        version->syntax = syntax_parse(version->text, recipe->path,
                                       recipe->unit ? recipe->unit : recipe->path, &arguments);
        if (!version->syntax) {
            complain("%s: libclang cannot read it, so it gets no patches", job->recipe.name);
            return (patch_list){0};
        }
    }
    version->fuses =
        job->recipe.fuses ||
        (job->recipe.contracts && version->syntax &&
         syntax_traits(version->syntax, version->syntax->root->range) & TRAIT_RETARGETS);
    patch_list candidates = gather_candidates(job, version);
    if (version->syntax)
        syntax_close(version->syntax);
    return candidates;
}

static void remark_on_failures(struct job *job, patch_list candidates)
{
    list_each (patch, candidates)
        if ((*patch)->failure)
            job_remark(
                job, VERDICT_DROPPED, (*patch)->version, (*patch)->finding,
                arena_format(job->recipe.arena, "%s: %s", (*patch)->title, (*patch)->failure));
}

struct proof job_prove(struct job *job, const struct version *version, patch_list candidates)
{
    struct proof proof = proof_search(version, candidates, job->request->least_share > 0);
    remark_on_failures(job, candidates);
    return proof;
}

/* Moves the version on. False if there is nothing more to try. */
static bool run_pass(struct job *job, struct version **current)
{
    struct arena *arena = job->recipe.arena;
    struct version *version = *current;
    patch_list candidates = job_candidates(job, version);
    struct proof proof = proof_search(version, candidates, false);
    bool any_proved = proof.proved.count > 0;
    if (job->request->trial)
        measure(job, &proof);
    remark_on_failures(job, candidates);
    list_each (patch, proof.proved)
        job_remark(job, VERDICT_PROVED, version, (*patch)->finding, describe(arena, *patch));
    *current = arena_new(arena, struct version);
    **current = (struct version){.recipe = version->recipe,
                                 .text = proof.proved.count ? proof.text : version->text,
                                 .record = proof.proved.count ? proof.record : version->record};
    return any_proved;
}

static const char HIDDEN_LOOPS[] = "it has #line directives, which hide where its loops are";

struct version *job_version(struct job *job, const struct text *text, const char **error)
{
    struct arena *arena = job->recipe.arena;
    struct version *version = arena_new(arena, struct version);
    *version = (struct version){.recipe = &job->recipe, .text = text};
    version->record = recipe_compile(&job->recipe, text, "", error);
    if (!version->record)
        *error = arena_format(arena, "it does not compile: %s", *error);
    else if (g_regex_match_simple("^[ \\t]*#[ \\t]*(line\\b|[0-9])", text->bytes,
                                  G_REGEX_MULTILINE | G_REGEX_RAW, 0))
        *error = HIDDEN_LOOPS;
    return *error ? NULL : version;
}

const char *job_run(struct job *job)
{
    const char *error;
    struct version *version = job_version(job, job->original, &error);
    job->result = job->original;
    if (error == HIDDEN_LOOPS)
        complain("%s: %s, so it gets no patches", job->recipe.name, error);
    if (!version)
        return error == HIDDEN_LOOPS ? NULL : error;
    try_flags(job, version);
    for (int pass = 0; pass < MOST_PASSES && run_pass(job, &version);)
        pass++;
    job->result = version->text;
    return NULL;
}
