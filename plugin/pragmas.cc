/* The plugin's part in preprocessing: its macro, and pragmas that GCC does not know.

   A registered pragma becomes a token, and so a syntax error before an `else` or inside an
   initializer. These stay unknown: the preprocessor's callback for unknown pragmas notes them, and
   spares ours the warning of -Wunknown-pragmas.

   A precompiled header must serve compiles with and without the plugin, whichever made it. So it is
   made without the macro, and checked without it. */
#include "plugin/plugin.h"

#define MACRO "__PARADVISE__"

namespace
{

cpp_callbacks gcc_callbacks;
void (*gcc_after_header)();
const cpp_macro *our_definition; /* which -D would replace */

const char *peek_word(cpp_reader *reader, int ahead)
{
    const cpp_token *token = cpp_peek_token(reader, ahead);
    if (token->type != CPP_NAME)
        return "";
    return facts::arena_copy(unit_facts.arena, (const char *)NODE_NAME(token->val.node.node));
}

bool is_ours(const char *family)
{
    const auto families = {"paradvise", "pupc", "cprof", "pshmem"};
    return std::any_of(families.begin(), families.end(),
                       [family](const char *other) { return strcmp(family, other) == 0; });
}

void on_unknown_pragma(cpp_reader *reader, location_t location)
{
    const char *family = peek_word(reader, 0);
    if ((is_ours(family) || strcmp(family, "omp") == 0) && !in_system_header_at(location))
        run_guarded([=] {
            append(unit_facts.pragmas,
                   facts::pragma{place_of(location), family, peek_word(reader, 1)});
        });
    if (!is_ours(family) && gcc_callbacks.def_pragma)
        gcc_callbacks.def_pragma(reader, location);
}

void read_pragmas_from_text(const char *file)
{
    list_each (directive, facts::source_lexed(&unit_facts, file)->directives) {
        const facts::token *words = directive->words;
        if (directive->kind != facts::DIRECTIVE_PRAGMA || !words->length)
            continue;
        const char *family = facts::token_text(unit_facts.arena, words);
        if (is_ours(family))
            append(unit_facts.pragmas,
                   facts::pragma{{file, directive->line, directive->column, 0},
                                 family,
                                 facts::token_text(unit_facts.arena, words + 1)});
    }
}

/* A precompiled header keeps no unknown pragmas, but it does say which files went into it. */
void read_precompiled_pragmas()
{
    facts::map seen = {};
    for (unsigned i = 0; i < LINEMAPS_ORDINARY_USED(line_table); i++) {
        const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, i);
        expanded_location where = {};
        where.file = LINEMAP_FILE(map);
        where.sysp = LINEMAP_SYSP(map);
        if (!where.file || is_librarys(where) || strcmp(where.file, main_input_filename) == 0)
            continue;
        void **met = facts::map_at_text(unit_facts.arena, &seen, where.file);
        if (!*met)
            read_pragmas_from_text(recorded_path(where.file));
        *met = &seen;
    }
}

void after_precompiled_header()
{
    if (gcc_after_header)
        gcc_after_header();
    run_guarded(read_precompiled_pragmas);
}

cpp_hashnode *macro_node()
{
    return cpp_lookup(parse_in, (const unsigned char *)MACRO, strlen(MACRO));
}

int check_precompiled_header(cpp_reader *reader, const char *name, int descriptor)
{
    cpp_hashnode *macro = macro_node();
    const node_type type = macro->type;
    if (cpp_user_macro_p(macro) && macro->value.macro == our_definition)
        macro->type = NT_VOID;
    int valid = gcc_callbacks.valid_pch(reader, name, descriptor);
    macro->type = type;
    return valid;
}

/* The callback for a definition would put it into the debug information of -g3, which has not begun
   yet. */
void define_macro(cpp_callbacks *callbacks)
{
    callbacks->define = nullptr;
    cpp_define_unused(parse_in, MACRO "=1");
    our_definition = macro_node()->value.macro;
    callbacks->define = gcc_callbacks.define;
}

void on_pragmas_registered()
{
    cpp_callbacks *callbacks = cpp_get_callbacks(parse_in);
    gcc_callbacks = *callbacks;
    if (!cpp_get_options(parse_in)->preprocessed && !pch_file)
        define_macro(callbacks);
    if (callbacks->valid_pch)
        callbacks->valid_pch = check_precompiled_header;
    /* With -E the callback prints the pragma, for the compile that follows. */
    if (flag_preprocess_only)
        return;
    callbacks->def_pragma = on_unknown_pragma;
    gcc_after_header = lang_post_pch_load;
    lang_post_pch_load = after_precompiled_header;
}

} // namespace

void watch_pragmas()
{
    if (&parse_in)
        hook_event(PLUGIN_PRAGMAS, on_pragmas_registered);
    else if (gfc_cpp_handle_option)
        /* gfortran's list of -D options has a slot for each option, and -fplugin left its free. */
        gfc_cpp_handle_option(OPT_D, MACRO "=1", 1);
}
