/* OpenMP evaluates the bounds before the loop in any case, so the clause may do so too. */
#include "tool/fix/remedies/short_loops.h"

#include "tool/fix/remedies/for_loop.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* A team takes a few microseconds to wake. */
enum { LEAST_FLAT_TRIPS = 4096, LEAST_NEST_TRIPS = 32, FORTRAN_WIDTH = 132, FIXED_WIDTH = 72 };

static int least_trips(const struct site *site)
{
    struct place place = site->finding->place;
    list_each (loop, site->version->record->loops)
        if (loop->place.line > place.line && loop->place.line <= site->finding->last_line &&
            recipe_owns(site->version->recipe, loop->place))
            return LEAST_NEST_TRIPS;
    return LEAST_FLAT_TRIPS;
}

static const char *test_in_c(const struct site *site)
{
    const struct for_loop *loop = site->loop;
    int64_t lower;
    if (!loop || !loop->index || loop->step != 1 || !type_is_integral(loop->index->type) ||
        node_constant(loop->upper, &lower) || node_has_effects(loop->upper) ||
        node_has_effects(loop->lower))
        return NULL;
    const char *upper = spell_operand(site->syntax, loop->upper);
    return node_constant(loop->lower, &lower) && llabs(lower) < LEAST_NEST_TRIPS
               ? arena_format(site->arena, "%s > %d", upper, least_trips(site))
               : arena_format(site->arena, "%s - %s > %d", upper,
                              spell_operand(site->syntax, loop->lower), least_trips(site));
}

/* Only for bounds of names, sums and `size`, since any other bracket could be a call. */
static const char *test_in_fortran(const struct site *site)
{
    int start = text_line_start(site->text, site->offset);
    const char *line =
        text_slice(site->text, (struct range){start, text_line_stop(site->text, start)});
    g_autoptr(GRegex) header = g_regex_new("\\bdo\\s+(?:\\d+\\s*,?\\s*)?\\w+\\s*=\\s*((?:size\\(["
                                           "\\w%, ]+\\)|[\\w%+* -])+?)\\s*,\\s*((?1))\\s*(!.*)?$",
                                           G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(header, line, 0, &match))
        return NULL;
    g_autofree char *lower = g_match_info_fetch(match, 1), *upper = g_match_info_fetch(match, 2);
    return strlen(lower) == 1 && g_ascii_isdigit(*lower)
               ? arena_format(site->arena, "%s > %d", upper, least_trips(site))
               : arena_format(site->arena, "%s - (%s) > %d", upper, lower, least_trips(site));
}

/* `end` is where the directive ends in the text. A test that is there already is its last clause.
 */
static const char *with_test(const struct site *site, const char *text, const char *end,
                             const char *test)
{
    const char *old = strstr(text, " if(");
    if (!old)
        return arena_format(site->arena, "%.*s if(%s)%s", (int)(end - text), text, test, end);
    old += strlen(" if(");
    return arena_format(site->arena, "%.*s%s %s (%.*s)%s", (int)(old - text), text, test,
                        site->syntax ? "&&" : ".and.", (int)(end - old), old, end);
}

bool patch_skip_short_entries(struct site *site, struct patch *patch)
{
    const char *test = site->syntax ? test_in_c(site) : test_in_fortran(site);
    size_t width = site->version->recipe->fixed_form ? FIXED_WIDTH : FORTRAN_WIDTH;
    if (!test || !g_str_has_suffix(patch->title, "'") || patch_writes(patch, "omp&"))
        return false;
    list_each (edit, patch->edits) {
        const char *text = (*edit)->text;
        if (!strstr(text, site->syntax ? "#pragma omp parallel for" : "$omp parallel do"))
            continue;
        text = with_test(site, text, strchrnul(text, '\n'), test);
        if (!site->syntax && strlen(text) > width)
            return false;
        (*edit)->text = text;
        patch->title = with_test(site, patch->title, strrchr(patch->title, '\''), test);
        return true;
    }
    return false;
}
