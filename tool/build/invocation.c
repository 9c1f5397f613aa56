#include "tool/build/invocation.h"

#include "tool/common/gcc_options.h"

#include <glib.h>
#include <string.h>

// clang-format off
static const char *const source_suffixes[] = {
    ".c", ".i", ".cc", ".cp", ".cxx", ".cpp", ".CPP", ".c++", ".C", ".ii", ".f", ".for", ".ftn",
    ".F", ".FOR", ".FTN", ".fpp", ".FPP", ".f90", ".f95", ".f03", ".f08", ".F90", ".F95", ".F03",
    ".F08", NULL};
static const char *const source_languages[] = {
    "c", "cpp-output", "c++", "c++-cpp-output", "f77", "f77-cpp-input", "f95", "f95-cpp-input",
    NULL};
// clang-format on

static bool is_source(const char *path, const char *language)
{
    const char *suffix = strrchr(path, '.');
    if (strcmp(language, "none") != 0)
        return g_strv_contains(source_languages, language);
    return suffix && g_strv_contains(source_suffixes, suffix);
}

struct invocation invocation_of(struct arena *arena, char *const *arguments)
{
    text_list words = {(const char **)arguments, (int)g_strv_length((char **)arguments), 0};
    option_list options = gcc_options_read(arena, NULL, words);
    struct invocation call = {.makes_code = true};
    const char *language = "none";

    list_each (option, options) {
        const char *word = option->word;
        switch (option->role) {
        case OPTION_INPUT:
            list_push(arena, call.inputs, word);
            if (is_source(word, language))
                list_push(arena, call.sources, word);
            break;
        case OPTION_OUTPUT:
            call.output = option->value;
            break;
        case OPTION_LANGUAGE:
            language = option->value;
            break;
        case OPTION_STAGE:
            call.stage =
                call.stage == 'S' || !strcmp(word, "-S") || !strcmp(word, "--assemble") ? 'S' : 'c';
            break;
        case OPTION_NO_CODE:
            call.makes_code = false;
            break;
        default:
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
