#include "tool/fix/syntax/macros.h"

#include <string.h>

/* All the definitions of one name. */
struct macro {
    LIST(CXCursor) definitions;
    bool is_read;
    int traits;
};

void macros_note_definition(struct syntax *syntax, CXCursor definition)
{
    const char *name = syntax_string(syntax->arena, clang_getCursorSpelling(definition));
    void **slot = map_at_text(syntax->arena, &syntax->macro_names, name);
    struct macro *macro = *slot = *slot ? *slot : arena_new(syntax->arena, struct macro);
    list_push(syntax->arena, macro->definitions, definition);
}

static int traits_of_word(const struct syntax *syntax, const char *word, const char *before);

static int traits_of_definition(const struct syntax *syntax, CXCursor definition)
{
    CXToken *tokens;
    unsigned count;
    int traits = 0;
    const char *before = "";
    clang_tokenize(syntax->unit, clang_getCursorExtent(definition), &tokens, &count);
    for (unsigned i = 1; i < count; i++) {
        const char *word =
            syntax_string(syntax->arena, clang_getTokenSpelling(syntax->unit, tokens[i]));
        traits |= traits_of_word(syntax, word, before);
        before = strcmp(word, "(") == 0 ? before : word;
    }
    clang_disposeTokens(syntax->unit, tokens, count);
    return traits;
}

/* `before` is the last word that was no opening parenthesis. */
static int traits_of_word(const struct syntax *syntax, const char *word, const char *before)
{
    static const struct {
        const char *word;
        enum trait trait;
    } words[] = {{"/", TRAIT_DIVIDES},           {"%", TRAIT_DIVIDES},
                 {"__COUNTER__", TRAIT_COUNTS},  {"auto", TRAIT_DEDUCES},
                 {"__auto_type", TRAIT_DEDUCES}, {"_Pragma", TRAIT_PRAGMA}};
    static const char *const retargeting[] = {"target", "__target__", "target_clones",
                                              "__target_clones__"};
    for (int i = 0; i < COUNT_OF(words); i++)
        if (strcmp(word, words[i].word) == 0)
            return words[i].trait;
    for (int i = 0; *word == '"' && i < COUNT_OF(retargeting); i++)
        if (strcmp(before, retargeting[i]) == 0 || strstr(word, "GCC target"))
            return TRAIT_RETARGETS;
    struct macro *macro = map_get_text(&syntax->macro_names, word);
    if (macro && !macro->is_read) {
        macro->is_read = true;
        list_each (definition, macro->definitions)
            macro->traits |= traits_of_definition(syntax, *definition);
    }
    return macro ? macro->traits : 0;
}

int syntax_traits(const struct syntax *syntax, struct range range)
{
    int traits = 0;
    const char *before = "";
    for (struct token token = syntax_token_after(syntax, range.begin);
         token.range.begin < range.end; token = syntax_token_after(syntax, token.range.end)) {
        traits |= traits_of_word(syntax, token.spelling, before);
        before = strcmp(token.spelling, "(") == 0 ? before : token.spelling;
    }
    return traits;
}

const struct range *syntax_macro_at(const struct syntax *syntax, int offset)
{
    int low = 0, high = syntax->macros.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (range_holds(syntax->macros.items[middle], offset))
            return &syntax->macros.items[middle];
        if (syntax->macros.items[middle].begin > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}
