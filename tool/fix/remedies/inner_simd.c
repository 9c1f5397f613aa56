/* It runs during the proof, when the syntax tree is gone, and so works on the text alone. */
#include "tool/fix/remedies/inner_simd.h"

#include "tool/fix/remedies/caveats.h"

#include <glib.h>
#include <string.h>

enum { FIXED_FORM_WIDTH = 72, FREE_FORM_WIDTH = 132 };

static bool is_covered(const struct patch *patch, const struct obligation *obligation)
{
    list_each (own, patch->obligations)
        if (own->id == obligation->id)
            return true;
    return false;
}

static bool rests_on_patch(const struct patch *patch, const struct loop_entry *loop)
{
    list_each (obligation, loop->obligations)
        if (!is_covered(patch, obligation))
            return false;
    return loop->parallel == PARALLEL_YES || loop->parallel == PARALLEL_ASSUMING;
}

/* Other clauses are not allowed on `simd`, or reorder a sum. Null if the loop needs one of them. */
static const char *private_clause(struct arena *arena, const struct loop_entry *loop)
{
    const char *clauses = loop->clauses ? loop->clauses : "";
    return g_regex_match_simple("^(private\\([^()]*\\))?$", clauses, G_REGEX_RAW, 0)
               ? arena_format(arena, "%s%s", *clauses ? " " : "", clauses)
               : NULL;
}

static bool is_too_long(const struct patch *patch, const char *line)
{
    const struct recipe *recipe = patch->version->recipe;
    return recipe->language == LANGUAGE_FORTRAN &&
           strcspn(line, "\n") > (recipe->fixed_form ? FIXED_FORM_WIDTH : FREE_FORM_WIDTH);
}

static const char *with_simd(struct arena *arena, const char *text, const char *words)
{
    const char *at = strstr(text, words);
    return at ? arena_format(arena, "%.*s simd%s", (int)(at - text + strlen(words)), text,
                             at + strlen(words))
              : text;
}

/* An `if` clause then turns the vectors off with the threads, as a test for overlap must. */
static bool combine(struct patch *patch, const struct loop_entry *loop)
{
    struct arena *arena = patch->version->text->arena;
    const char *words = patch->version->recipe->language == LANGUAGE_FORTRAN ? "omp parallel do"
                                                                             : "omp parallel for";
    if (patch_writes(patch, " simd") || (loop->clauses && strstr(loop->clauses, "reduction")))
        return false;
    list_each (edit, patch->edits) {
        const char *text = with_simd(arena, (*edit)->text, words);
        if (text == (*edit)->text)
            continue;
        if (is_too_long(patch, text))
            return false;
        (*edit)->text = text;
        patch->title = with_simd(arena, patch->title, words);
        return true;
    }
    return false;
}

/* Not behind a label or another statement, nor under a directive of its own. */
static bool takes_a_directive(const struct patch *patch, int offset)
{
    const struct text *text = patch->version->text;
    int start = text_line_start(text, offset);
    const char *above = text_slice(text, (struct range){text_line_start(text, start - 1), start});
    const char *line = text_slice(text, (struct range){start, text_line_stop(text, start)});
    list_each (edit, patch->edits)
        if ((*edit)->range.begin == start)
            return false;
    return !g_regex_match_simple("#\\s*pragma|\\$omp|gcc\\$", above, G_REGEX_RAW | G_REGEX_CASELESS,
                                 0) &&
           (patch->version->recipe->language == LANGUAGE_FORTRAN
                ? g_regex_match_simple("^\\s*(\\w+\\s*:\\s*)?do\\b[^;]*$", line,
                                       G_REGEX_RAW | G_REGEX_CASELESS, 0)
                : text_starts_line(text, offset));
}

bool patch_add_inner_simd(struct patch *patch, const struct loop_entry *loop)
{
    const struct version *version = patch->version;
    const struct text *text = version->text;
    struct arena *arena = text->arena;
    if (version->fuses && patch_is_safe(patch))
        return false;
    if (loop->place.line == patch->finding->place.line)
        return combine(patch, loop);
    int offset = text_offset(text, loop->place);
    const char *clause = private_clause(arena, loop);
    if (!clause || !rests_on_patch(patch, loop) || !takes_a_directive(patch, offset))
        return false;
    const char *line = arena_format(
        arena, "%s%s simd%s\n", version->recipe->fixed_form ? "" : text_indent(text, offset),
        version->recipe->language == LANGUAGE_FORTRAN ? "!$omp" : "#pragma omp", clause);
    if (is_too_long(patch, line))
        return false;
    if (!patch_writes(patch, "omp simd"))
        patch->title = arena_format(arena, "%s, and 'simd' inside it", patch->title);
    patch_insert(&(struct site){.arena = arena}, patch, text_line_start(text, offset), line);
    return true;
}
