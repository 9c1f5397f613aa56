/* Findings as GCC's own diagnostics, so that carets, colour, -w and the JSON and SARIF outputs all
   work. They are warnings that -Werror leaves alone. */
#include "plugin/plugin.h"

#include "tree-diagnostic.h"

namespace
{

/* GCC compares the names of files by their addresses. */
const char *unique_name(const char *file)
{
    static facts::map names;
    void **name = facts::map_at_text(unit_facts.arena, &names, file);
    return static_cast<const char *>(*name = *name ? *name : const_cast<char *>(file));
}

/* A place may be one that no token of the compile had, so each gets a line map of its own. It keeps
   that location, so that GCC does not quote one line twice in a row. */
location_t location_of(const facts::place &place)
{
    static facts::map locations;
    if (!place.file || place.line <= 0)
        return UNKNOWN_LOCATION;
    const char *file = unique_name(facts::source_real_path(&unit_facts, place.file));
    const uintptr_t key[] = {uintptr_t(file), uintptr_t(place.line), uintptr_t(place.column)};
    void **known = facts::map_at_bytes(unit_facts.arena, &locations, key, sizeof key);
    if (!*known) {
        unsigned depth = line_table->depth;
        line_table->depth = 0;
        linemap_add(line_table, LC_ENTER, false, file, place.line);
        linemap_line_start(line_table, place.line, place.column + 1);
        *known = reinterpret_cast<void *>(
            uintptr_t(linemap_position_for_column(line_table, place.column)));
        line_table->depth = depth;
    }
    return location_t(uintptr_t(*known));
}

bool warn(rich_location *where, const std::string &text)
{
    bool were_errors = werror_is_on();
    set_werror(false);
    bool shown = warning_at(where, 0, "%s", text.c_str());
    set_werror(were_errors);
    return shown;
}

} // namespace

/* gfortran would spread the position and the message over several lines. */
void prepare_to_print()
{
    if (lang_GNU_Fortran())
        tree_diagnostics_defaults(global_dc);
}

void print_finding(const facts::finding &finding)
{
    auto_diagnostic_group group;
    rich_location where(line_table, location_of(finding.place));
    list_each (fixit, finding.fixits) {
        std::string lines = fixit->text ? fixit->text : "";
        if (lines.empty() || lines.back() != '\n')
            lines += '\n';
        where.add_fixit_insert_before(location_of({fixit->place.file, fixit->place.line, 1, 0}),
                                      lines.c_str());
    }
    if (!warn(&where, std::string(finding.message) + " [paradvise:" + finding.rule + "]"))
        return;
    list_each (note, finding.notes)
        inform(location_of(note->place), "%s", note->message);
}

void print_warning(const char *text, facts::place place)
{
    rich_location where(line_table, location_of(place));
    warn(&where, text);
}

void print_note(const char *text)
{
    inform(UNKNOWN_LOCATION, "%s", text);
}
