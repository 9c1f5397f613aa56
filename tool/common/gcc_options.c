/* The table follows gcc(1) and GCC's *.opt files. It needs every option whose value may be the next
   word, and every one that writes a file. */
#include "tool/common/gcc_options.h"

#include <glib.h>
#include <string.h>

enum { DEEPEST_RESPONSE_FILE = 8 };

/* Patterns, with spaces between them. One that ends in ':' takes a value: the next word, or the
   rest of its own, which for a long option follows '='. The first match decides. */
static const struct kind {
    enum option_role role;
    const char *patterns;
} kinds[] = {
    {OPTION_OUTPUT, "-o: --output:"},
    {OPTION_STAGE, "-c -S --compile --assemble"},
    {OPTION_NO_CODE, "-E -M -MM -fsyntax-only -### --version --help --preprocess --dependencies "
                     "--user-dependencies"},
    {OPTION_SIDE_OUTPUT,
     "-MF: -MT: -MQ: -M* --write-dependencies --write-user-dependencies -fdeps-* -save-temps* "
     "--save-temps -dumpdir: -dumpbase-ext: -dumpbase: --dumpdir: --dumpbase-ext: --dumpbase: "
     "--dump: -aux-info: -fdump-* -fopt-info* -fsave-optimization-record -fstack-usage "
     "-fcallgraph-info* -ftest-coverage -fprofile-note=* -fcompare-debug* -time -time=* "
     "-fdiagnostics-* -fc-prototypes*"},
    {OPTION_MODULES, "-J:"},
    {OPTION_LANGUAGE, "-x: --language:"},
    {OPTION_SOURCE,
     "-I: -D: -U: -include: -imacros: -isystem: -iquote: -idirafter: -isysroot: -iprefix: "
     "-iwithprefixbefore: -iwithprefix: --sysroot: --include: --imacros: --include-directory: "
     "--include-directory-after: --include-prefix: --include-with-prefix: "
     "--include-with-prefix-before: --include-with-prefix-after: --define-macro: --undefine-macro: "
     "-Wp,-D* -Wp,-U* -Wp,-I* -nostdinc* -undef -std=* --std: -ansi -O* -march=* -m32 -mavx* -mfma "
     "-f*signed-char -fshort-enums -fshort-wchar -fpack-struct* -ffast-math -pthread"},
    {OPTION_LINK, "-l: -L: -Xlinker: -Wl,* -z: -u: -e: -h: -R: -Tbss: -Tdata: -Ttext: -T: --entry: "
                  "--for-linker: --force-link: --library-directory:"},
    {OPTION_OTHER,
     "-A: -B: -F: -Xassembler: -Xpreprocessor: -fintrinsic-modules-path: -imultiarch: "
     "-imultilib: -specs: -wrapper: --assert: --for-assembler: --machine: --param: "
     "--prefix: --specs:"},
};

static void expand(struct arena *arena, const char *directory, const char *word, int depth,
                   text_list *words)
{
    g_autofree char *path = *word == '@' ? g_canonicalize_filename(word + 1, directory) : NULL;
    g_autofree char *text = NULL;
    g_auto(GStrv) inner = NULL;
    if (!path || depth == DEEPEST_RESPONSE_FILE || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text, NULL, NULL) ||
        (*g_strstrip(text) &&
         !g_shell_parse_argv(g_strdelimit(text, "\r", ' '), NULL, &inner, NULL)))
        list_push(arena, *words, arena_copy(arena, word));
    for (char **each = inner; each && *each; each++)
        expand(arena, directory, *each, depth + 1, words);
}

static bool matches(char *pattern, const char *next, struct gcc_option *option)
{
    size_t length = strlen(pattern) - 1;
    if (pattern[length] != ':')
        return g_pattern_match_simple(pattern, option->word);
    if (strncmp(option->word, pattern, length) != 0)
        return false;
    const char *rest = option->word + length;
    if (pattern[1] == '-' && *rest && *rest++ != '=')
        return false;
    option->next = option->word[length] ? NULL : next;
    option->value = option->next ? next : rest;
    return true;
}

/* `next` is null after the last word. */
static struct gcc_option option_at(const char *word, const char *next)
{
    struct gcc_option option = {.role = *word == '-' ? OPTION_OTHER : OPTION_INPUT, .word = word};
    for (int i = 0; *word == '-' && i < COUNT_OF(kinds); i++) {
        g_auto(GStrv) patterns = g_strsplit(kinds[i].patterns, " ", 0);
        for (char **pattern = patterns; *pattern; pattern++)
            if (matches(*pattern, next, &option)) {
                option.role = kinds[i].role;
                return option;
            }
    }
    return option;
}

/* The preprocessor or the assembler, whose options the driver only hands on. */
struct helper {
    const char *list_prefix, *single;
    const char *side_outputs, *with_file; /* regular expressions */
    bool awaits_file;
};

static void hand_on(struct arena *arena, struct helper *helper, struct gcc_option option,
                    const char *inner, option_list *options)
{
    if (helper->awaits_file || g_regex_match_simple(helper->side_outputs, inner, 0, 0))
        option.role = OPTION_SIDE_OUTPUT;
    helper->awaits_file =
        !helper->awaits_file && g_regex_match_simple(helper->with_file, inner, 0, 0);
    list_push(arena, *options, option);
}

static bool is_handed_on(struct arena *arena, struct helper *helper, struct gcc_option option,
                         option_list *options)
{
    if (option.next && strcmp(option.word, helper->single) == 0) {
        hand_on(arena, helper, option, option.next, options);
        return true;
    }
    if (!g_str_has_prefix(option.word, helper->list_prefix))
        return false;
    g_auto(GStrv) parts = g_strsplit(option.word + strlen(helper->list_prefix), ",", 0);
    for (char **part = parts; *part; part++)
        hand_on(arena, helper,
                option_at(arena_format(arena, "%s%s", helper->list_prefix, *part), NULL), *part,
                options);
    return true;
}

option_list gcc_options_read(struct arena *arena, const char *directory, text_list given)
{
    struct helper preprocessor = {"-Wp,", "-Xpreprocessor", "^-M", "^-M(D|MD|F|T|Q)$", false};
    struct helper assembler = {"-Wa,", "-Xassembler", "^(-a[cdghilmns]*(=|$)|--?MD)", "^--?MD$",
                               false};
    text_list words = {0};
    list_each (word, given)
        expand(arena, directory, *word, 0, &words);
    option_list options = {0};
    for (int i = 0; i < words.count; i++) {
        struct gcc_option option =
            option_at(words.items[i], i + 1 < words.count ? words.items[i + 1] : NULL);
        i += option.next != NULL;
        if (!is_handed_on(arena, &preprocessor, option, &options) &&
            !is_handed_on(arena, &assembler, option, &options))
            list_push(arena, options, option);
    }
    return options;
}

void gcc_option_spell(struct arena *arena, const struct gcc_option *option, text_list *words)
{
    list_push(arena, *words, option->word);
    if (option->next)
        list_push(arena, *words, option->next);
}
