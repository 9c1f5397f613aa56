/* Pragmas that GCC does not know. A registered pragma becomes a token, and so a syntax error before
   an `else` or inside an initializer. These stay unknown: the preprocessor's callback for unknown
   pragmas notes them, and spares ours the warning of -Wunknown-pragmas. */
#include "plugin/plugin.h"

namespace
{

void (*gcc_callback)(cpp_reader *, location_t);

const char *peek_word(cpp_reader *reader, int ahead)
{
    const cpp_token *token = cpp_peek_token(reader, ahead);
    if (token->type != CPP_NAME)
        return "";
    return facts::arena_copy(unit_facts.arena, (const char *)NODE_NAME(token->val.node.node));
}

bool is_one_of(const char *word, std::initializer_list<const char *> words)
{
    return std::any_of(words.begin(), words.end(),
                       [word](const char *other) { return strcmp(word, other) == 0; });
}

void on_unknown_pragma(cpp_reader *reader, location_t location)
{
    const char *family = peek_word(reader, 0);
    bool ours = is_one_of(family, {"paradvise", "pupc", "cprof", "pshmem"});
    if ((ours || is_one_of(family, {"omp"})) && !in_system_header_at(location))
        append(unit_facts.pragmas, facts::pragma{place_of(location), family, peek_word(reader, 1)});
    if (!ours && gcc_callback)
        gcc_callback(reader, location);
}

void on_pragmas_registered(void *, void *)
{
    if (!cpp_get_options(parse_in)->preprocessed)
        cpp_define_unused(parse_in, "__PARADVISE__=1");
    /* With -E the callback prints the pragma, for the compile that follows. */
    if (flag_preprocess_only)
        return;
    cpp_callbacks *callbacks = cpp_get_callbacks(parse_in);
    gcc_callback = callbacks->def_pragma;
    callbacks->def_pragma = on_unknown_pragma;
}

} // namespace

void watch_pragmas()
{
    if (&parse_in)
        hook_event(PLUGIN_PRAGMAS, on_pragmas_registered);
    else if (gfc_cpp_handle_option)
        /* gfortran's list of -D options has a slot for each option, and -fplugin left its free. */
        gfc_cpp_handle_option(OPT_D, "__PARADVISE__=1", 1);
}
