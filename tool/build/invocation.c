#include "tool/build/invocation.h"

#include <glib.h>
#include <string.h>

enum { DEEPEST_RESPONSE_FILE = 8 };

// clang-format off
static const char *const options_with_a_value[] = {
    "-A", "-B", "-D", "-I", "-J", "-L", "-MF", "-MQ", "-MT", "-T", "-U", "-Xassembler", "-Xlinker",
    "-Xpreprocessor", "--param", "--sysroot", "-aux-info", "-dumpbase", "-dumpbase-ext", "-dumpdir",
    "-e", "-fintrinsic-modules-path", "-idirafter", "-imacros", "-imultilib", "-include",
    "-iprefix", "-iquote", "-isysroot", "-isystem", "-iwithprefix", "-iwithprefixbefore", "-l",
    "-specs", "-u", "-wrapper", "-z", NULL};
static const char *const options_without_code[] = {
    "-E", "-M", "-MM", "-fsyntax-only", "-###", "--version", "--help", NULL};
static const char *const source_suffixes[] = {
    ".c", ".i", ".cc", ".cp", ".cxx", ".cpp", ".CPP", ".c++", ".C", ".ii", ".f", ".for", ".ftn",
    ".F", ".FOR", ".FTN", ".fpp", ".FPP", ".f90", ".f95", ".f03", ".f08", ".F90", ".F95", ".F03",
    ".F08", NULL};
static const char *const source_languages[] = {
    "c", "cpp-output", "c++", "c++-cpp-output", "f77", "f77-cpp-input", "f95", "f95-cpp-input",
    NULL};
// clang-format on

static void expand(struct arena *arena, char *const *arguments, int depth, text_list *words)
{
    for (; *arguments; arguments++) {
        g_autofree char *text = NULL;
        g_auto(GStrv) inner = NULL;
        if (**arguments == '@' && depth < DEEPEST_RESPONSE_FILE &&
            g_file_test(*arguments + 1, G_FILE_TEST_IS_REGULAR) &&
            g_file_get_contents(*arguments + 1, &text, NULL, NULL) &&
            g_shell_parse_argv(g_strdelimit(text, "\r", ' '), NULL, &inner, NULL))
            expand(arena, inner, depth + 1, words);
        else
            list_push(arena, *words, arena_copy(arena, *arguments));
    }
}

static bool is_source(const char *path, const char *language)
{
    const char *suffix = strrchr(path, '.');
    if (strcmp(language, "none") != 0)
        return g_strv_contains(source_languages, language);
    return suffix && g_strv_contains(source_suffixes, suffix);
}

struct invocation invocation_of(struct arena *arena, char *const *arguments)
{
    text_list words = {0};
    expand(arena, arguments, 0, &words);
    struct invocation call = {.makes_code = true};
    const char *language = "none";

    for (int i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (*word != '-') {
            list_push(arena, call.inputs, word);
            if (is_source(word, language))
                list_push(arena, call.sources, word);
        } else if (word[1] == 'o' || word[1] == 'x') {
            const char *value = word[2] || i + 1 == words.count ? word + 2 : words.items[++i];
            *(word[1] == 'o' ? &call.output : &language) = value;
        } else if (strcmp(word, "-c") == 0 || strcmp(word, "-S") == 0) {
            call.stage = call.stage == 'S' ? 'S' : word[1];
        } else {
            i += g_strv_contains(options_with_a_value, word);
            call.makes_code &= !g_strv_contains(options_without_code, word);
            call.has_plugin |=
                g_str_has_prefix(word, "-fplugin=") &&
                (g_str_has_suffix(word, "paradvise.so") || g_str_has_suffix(word, "=paradvise"));
        }
    }
    call.makes_code &= (call.stage ? call.sources : call.inputs).count > 0;
    return call;
}

const char *invocation_output(struct arena *arena, const struct invocation *call,
                              const char *source)
{
    if (call->output || !call->stage)
        return call->output ? call->output : "a.out";
    const char *name = basename(source), *suffix = strrchr(name, '.');
    return arena_format(arena, "%.*s.%c", (int)(suffix ? suffix - name : (long)strlen(name)), name,
                        call->stage == 'S' ? 's' : 'o');
}

bool invocation_is_probe(const struct invocation *call, const char *folder)
{
    if (strstr(folder, "/CMakeFiles/") || strstr(folder, "/meson-private"))
        return true;
    list_each (input, call->inputs)
        if (g_pattern_match_simple("conftest.*", basename(*input)) ||
            strstr(*input, "meson-private/") || strcmp(*input, "/dev/null") == 0)
            return true;
    return false;
}
