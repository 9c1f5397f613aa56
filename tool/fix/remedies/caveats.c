#include "tool/fix/remedies/caveats.h"

#include <glib.h>
#include <string.h>

enum { COMMENT_WIDTH = 80, LEAST_COMMENT_WIDTH = 40 };

/* Its operand has no path, so it gets an id from the name. */
void patch_oblige(const struct site *site, struct patch *patch, enum obligation_kind kind,
                  const char *name)
{
    struct obligation obligation = {.kind = kind};
    if (name) {
        list_push(site->arena, obligation.operands, (struct operand){.name = name});
        obligation.id = hash_bytes(name, strlen(name)) + kind;
    }
    obligation_add(site->arena, &patch->obligations, obligation);
}

bool patch_is_safe(const struct patch *patch)
{
    return patch->obligations.count == 0 && patch->licences == 0;
}

const char *patch_caveats(struct arena *arena, const struct patch *patch)
{
    /* A sentence is left out if one above it has said as much. */
    static const struct {
        int licence, covers;
        const char *text;
    } wordings[] = {
        {LICENCE_REORDER, LICENCE_ROUNDING,
         "Combines the terms in another order, so rounding may change, and so may the result for "
         "NaNs and signed zeros."},
        {LICENCE_EXCEPTIONS, LICENCE_ROUNDING,
         "May raise floating-point exceptions from branches that are not taken, and rounding may "
         "change where GCC fuses operations."},
        {LICENCE_FORMULA, LICENCE_ROUNDING | LICENCE_ERRNO,
         "Uses another formula, so the last digits may differ, and so may the results for zeros, "
         "infinities and numbers near the ends of the range."},
        {LICENCE_ERRNO, 0, "Mathematical functions may leave another value in errno."},
        {LICENCE_LIBMVEC, LICENCE_ROUNDING,
         "Their vector forms, from glibc's libmvec, may round differently."},
        {LICENCE_ROUNDING, 0,
         "Rounding may change, as GCC may fuse, reorder or drop floating-point steps here."},
        {LICENCE_REPAIR, 0,
         "Changes what the program does: the settings now take effect, and may need privileges."}};
    text_list assumed = obligations_texts(arena, &patch->obligations), sentences = {0};
    list_append(arena, assumed, patch->premises);
    if (assumed.count)
        list_push(arena, sentences,
                  arena_format(arena, "Assumes that %s.", text_list_join(arena, &assumed, "; ")));
    for (int i = 0, left = patch->licences; i < COUNT_OF(wordings); i++)
        if (left & wordings[i].licence) {
            list_push(arena, sentences, wordings[i].text);
            left &= ~wordings[i].covers;
        }
    if (patch->caution)
        list_push(arena, sentences, patch->caution);
    return text_list_join(arena, &sentences, " ");
}

void patch_add_comment(struct site *site, struct patch *patch)
{
    static const struct {
        const char *first, *next, *last;
    } styles[] = {[LANGUAGE_C] = {"/*", "  ", " */"},
                  [LANGUAGE_CXX] = {"//", "//", ""},
                  [LANGUAGE_FORTRAN] = {"!", "!", ""}};
    enum language language = site->version->recipe->language;
    int width = COMMENT_WIDTH - (int)strlen(text_indent(site->text, patch->comment_at));
    g_auto(GStrv) words = g_strsplit(patch_caveats(site->arena, patch), " ", 0);
    g_autoptr(GString) out = g_string_new(styles[language].first);
    size_t line_start = 0;
    for (char **word = words; *word; word++) {
        if ((int)(out->len - line_start + strlen(*word)) >= MAX(width, LEAST_COMMENT_WIDTH)) {
            line_start = out->len + 1;
            g_string_append_printf(out, "\n%s", styles[language].next);
        }
        g_string_append_printf(out, " %s", *word);
    }
    g_string_append(out, styles[language].last);

    /* Fixed-form Fortran takes a "!" in column 6 for a continuation, so it starts the line there.
     */
    edit_list edits = patch->edits;
    patch->edits = (edit_list){0};
    if (site->version->recipe->fixed_form)
        patch_insert(site, patch, text_line_start(site->text, patch->comment_at),
                     arena_format(site->arena, "%s\n", out->str));
    else
        patch_insert_lines(site, patch, patch->comment_at, out->str);
    list_append(site->arena, patch->edits, edits);
}
