/* Patches that add or change a directive. Most need only the places that the plugin gives. */
#include "tool/fix/remedies/remedies.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* From the first word of the line that the detail names to the line's end; empty without one. */
static struct range line_in_detail(const struct site *site, const char *key)
{
    const char *line = detail_get(&site->finding->details, key);
    if (!line)
        return (struct range){0};
    int begin = text_offset(site->text, (struct place){.line = (int)strtol(line, NULL, 10)});
    return (struct range){begin, text_line_stop(site->text, begin)};
}

static bool is_of(const struct site *site, const char *family)
{
    return g_str_has_prefix(site->finding->rule, family);
}

/* A device rounds in its own way: it fuses what it can, and has its own library. */
static void add_caveats(struct site *site, struct patch *patch)
{
    const struct finding *finding = site->finding;
    obligations_add(site->arena, &patch->obligations, &finding->obligations);
    patch->premises = finding->premises;
    patch->caution = detail_get(&finding->details, "caution");
    if (site->version->fuses && detail_get(&finding->details, "fuses_otherwise"))
        patch->licences |= LICENCE_ROUNDING;
    patch->licences |= finding->licences | (finding->defect ? LICENCE_REPAIR : 0) |
                       (is_of(site, "gpu-offload") ? LICENCE_ROUNDING : 0);
}

static bool openmp_is_on(struct site *site, const char *lines)
{
    const struct recipe *recipe = site->version->recipe;
    if (strstr(lines, "omp simd") || strstr(lines, "omp declare simd"))
        return recipe->openmp_simd || site_refuse(site, "it needs the flag -fopenmp-simd");
    return !strstr(lines, "omp ") || recipe->openmp ||
           site_refuse(site, "it needs the flag -fopenmp");
}

/* Whether the directive has a form whose `if` clause tests every obligation that is left. */
static bool can_guard(const struct finding *finding)
{
    list_each (obligation, finding->obligations)
        if (!obligation->guard && !obligation->of_copy)
            return false;
    return finding->obligations.count && finding->fixits.count &&
           detail_get(&finding->details, "guarded");
}

/* The same advice in that form. */
static struct finding *guarded(struct arena *arena, const struct finding *finding)
{
    struct finding *copy = arena_new(arena, struct finding);
    *copy = *finding;
    copy->obligations = (obligation_list){0};
    copy->fixits = (__typeof__(copy->fixits)){0};
    copy->details = (detail_list){0};
    detail_add(arena, &copy->details, "pragma", "%s", detail_get(&finding->details, "guarded"));
    list_each (detail, finding->details) {
        if (strcmp(detail->key, "guarded_line") == 0)
            list_push(arena, copy->fixits,
                      (struct fixit){finding->fixits.items[0].place, detail->value});
        list_push(arena, copy->details, *detail);
    }
    return copy;
}

/* Returns the lines as one, or null if they cannot go where they should. */
static const char *insert_fixits(struct site *site, struct patch *patch)
{
    text_list lines = {0};
    list_each (fixit, site->finding->fixits) {
        int offset = text_offset(site->text, fixit->place);
        if (!recipe_owns(site->version->recipe, fixit->place))
            return NULL;
        if (!site->finding->defect && site->syntax && !text_starts_line(site->text, offset)) {
            site_refuse(site, "it does not begin its line");
            return NULL;
        }
        char *text = g_strchomp(arena_copy(site->arena, fixit->text));
        patch_insert(site, patch, text_line_start(site->text, offset),
                     arena_format(site->arena, "%s\n", text));
        list_push(site->arena, lines, text + strspn(text, " \t"));
        patch->comment_at = offset;
    }
    return text_list_join(site->arena, &lines, " ");
}

static void offer_as_advised(struct site *site)
{
    const char *pragma = detail_get(&site->finding->details, "pragma");
    struct range replaced = line_in_detail(site, "replaces_line");
    struct range removed = line_in_detail(site, "removes_line");
    enum promise promise = is_of(site, "vec-") ? PROMISE_VECTOR : PROMISE_SILENCE;
    if (pragma && !replaced.end && promise == PROMISE_SILENCE)
        promise = PROMISE_PARALLEL;
    struct patch *patch = patch_create(site, promise, "follow the advice");
    const char *lines = pragma;
    if (site->finding->fixits.count) {
        lines = insert_fixits(site, patch);
    } else if (pragma && replaced.end) {
        patch_replace(site, patch, replaced, pragma);
        patch->comment_at = replaced.begin;
    } else if (pragma) {
        patch_insert_lines(site, patch, site->offset, pragma);
    }
    bool moves = patch->comment_at < patch->claim.begin && promise == PROMISE_PARALLEL;
    if (!lines || (moves && !removed.end) || !openmp_is_on(site, lines))
        return;
    if (removed.end) {
        struct place next = {.line = text_line(site->text, removed.end) + 1};
        patch_replace(site, patch,
                      (struct range){text_line_start(site->text, removed.begin),
                                     text_line_start(site->text, text_offset(site->text, next))},
                      "");
    }
    patch->claim.begin = MIN(patch->claim.begin, patch->comment_at);
    patch_insert(site, patch, promise == PROMISE_PARALLEL ? patch->comment_at : site->offset, MARK);
    patch->title = arena_format(site->arena, "%s '%s'", replaced.end ? "change to" : "add",
                                pragma ? pragma : lines);
    add_caveats(site, patch);
    patch_offer(site, patch);
}

void offer_directive(struct site *site)
{
    __typeof__(site->finding) advised = site->finding;
    site->finding = can_guard(advised) ? guarded(site->arena, advised) : advised;
    offer_as_advised(site);
    site->finding = advised;
}

static bool directive_has(const struct site *site, struct range directive, const char *word)
{
    for (struct token token = syntax_token_after(site->syntax, directive.begin);
         token.range.begin < directive.end;
         token = syntax_token_after(site->syntax, token.range.end))
        if (strcmp(token.spelling, word) == 0)
            return true;
    return false;
}

/* For unequal iterations that only a run has seen. */
void offer_dynamic_schedule(struct site *site)
{
    struct range directive = site->loop->directive;
    if (directive_has(site, directive, "endif"))
        directive = directive_above(site->syntax, directive.begin);
    if (site->finding->status != STATUS_MEASURED || !directive_has(site, directive, "for") ||
        directive_has(site, directive, "schedule"))
        return;
    struct patch *patch = patch_create(site, PROMISE_PARALLEL, "add 'schedule(dynamic)'");
    patch_insert(site, patch, directive.end, " schedule(dynamic)");
    patch_mark(site, patch);
    patch->comment_at = directive.begin;
    patch_oblige(site, patch, OBLIGATION_ANY_THREAD, NULL);
    if (directive_has(site, directive, "reduction"))
        patch->licences |= LICENCE_REORDER;
    patch_offer(site, patch);
}

/* GCC takes no `omp simd` above a range-based `for` over a vector, so the loop gets an index. */
void offer_indexed_reduction(struct site *site)
{
    const struct for_loop *loop = site->loop;
    const struct node *element = child(loop->node, 0), *range = element->next;
    const char *pragma = detail_get(&site->finding->details, "pragma_once_counted");
    if (loop->node->kind != CXCursor_CXXForRangeStmt || loop->node->children.count != 3 ||
        !pragma || !type_is_vector(range->type) || node_has_effects(range) ||
        node_has(range, CXCursor_CallExpr) || loop->statements.count == 0 ||
        !for_loop_is_editable(site, loop))
        return;

    if (!openmp_is_on(site, pragma))
        return;
    const char *index = site_new_name(site, "i"), *vector = spell_operand(site->syntax, range);
    struct token colon = syntax_token_before(site->syntax, range->range.begin);
    struct range declaration = {element->range.begin,
                                syntax_token_before(site->syntax, colon.range.begin).range.end};
    struct writer writer = writer_start(site, loop);
    write_line(&writer, "%s", pragma);
    write_open(&writer,
               arena_format(site->arena, "for (std::size_t %s = 0; %s < %s.size(); ++%s)", index,
                            index, vector, index),
               true);
    write_line(&writer, "%s = %s[%s];", text_slice(site->text, declaration), vector, index);
    list_each (statement, loop->statements)
        write_statement(&writer, *statement, NULL);
    struct patch *patch =
        patch_create(site, PROMISE_VECTOR, "count the loop, and add '%s'", pragma);
    add_caveats(site, patch);
    writer_offer(&writer, patch);
}

/* For overlaps that no declaration can rule out, such as those of pointers in a structure. */
void offer_ivdep(struct site *site)
{
    const struct recipe *recipe = site->version->recipe;
    struct evidence evidence =
        evidence_read(site->text, version_loop_at(site->version, site->offset));
    list_each (conflict, evidence.conflicts)
        if (conflict->carried)
            return;
    if (evidence.opaque || evidence.provisos.count == 0 ||
        !text_starts_line(site->text, site->offset))
        return;
    const char *directive = site->syntax ? "#pragma GCC ivdep" : "!GCC$ ivdep";
    struct patch *patch = patch_create(site, PROMISE_VECTOR, "add '%s'", directive);
    if (recipe->fixed_form)
        patch_insert(site, patch, text_line_start(site->text, site->offset), "!GCC$ ivdep\n");
    else
        patch_insert_lines(site, patch, site->offset, directive);
    patch_mark(site, patch);
    evidence_oblige(site->arena, &evidence, &patch->obligations);
    patch_offer(site, patch);
}
