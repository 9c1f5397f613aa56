/* What the parts of the back end share: the options, and the facts gathered so far. */
#ifndef PARADVISE_PLUGIN_H
#define PARADVISE_PLUGIN_H

#include "plugin/gcc.h"

struct plugin_options {
    bool all = false, quiet = false, embed = true;
    bool inst_functions = false, inst_loops = false, noinst = false;
    const char *rules = nullptr;
    const char *folder = nullptr; /* that holds rules.so */
};

extern plugin_options options;
extern facts::unit unit_facts;

template <typename T> T *make_fact()
{
    return static_cast<T *>(facts::arena_alloc(unit_facts.arena, sizeof(T)));
}

/* list_push(), in the unit's arena. */
template <typename List, typename Item> void append(List &list, Item item)
{
    using facts::arena_grow_list;
    list_push(unit_facts.arena, list, item);
}

/* The map's value under the key, made by `make` on first use. */
template <typename T, typename Make> T *remember(facts::map &map, uint64_t key, Make make)
{
    if (void *known = facts::map_get(&map, key))
        return static_cast<T *>(known);
    T *made = make();
    *facts::map_at(unit_facts.arena, &map, key) =
        const_cast<void *>(static_cast<const void *>(made));
    return made;
}

/* plugin.cc: calls back at one of GCC's events, or for each function beside one of its passes.
   A crash at an event ends only the callback. */
void hook_event(plugin_event event, void (*work)());
void hook_pass(const char *pass, pass_positioning_ops position, void (*work)(function *));

/* guard.cc: runs `work`, which only reads GCC's data. False if it crashed; the compile goes on. */
bool survives(const std::function<void()> &work);
/* The same for work that the advice cannot do without: after a crash there is no more of it. */
void run_guarded(const std::function<void()> &work);
bool gathering_failed();
/* For a child process, which a crash should end. */
void drop_guard();

/* paths.cc: a file's name, and the current folder, as the record has them. */
const char *recorded_path(const char *path);
const char *recorded_directory();

/* declarations.cc */
bool is_librarys(const expanded_location &where);
facts::place place_of(location_t location);
const facts::type *type_of(tree type);
const facts::type *pointer_to(const facts::type *target);
facts::variable *describe_variable(tree declaration);
/* The same for a static or global one, which is described once, however many declarations and
   aliases name it. */
facts::variable *global_variable(tree declaration);
const char *symbol_of(tree declaration);
facts::function *function_of(tree declaration);
const char *name_of(tree declaration);
facts::flags current_flags();

/* front_end.cc */
void describe_copying(facts::variable *variable, tree declaration);
void describe_restrictions(facts::function *function, tree declaration);
facts::dialect front_end_dialect();
void watch_front_end(const char *plugin_name);

/* statements.cc: a crash loses only that function. */
void gather_source_facts(function *subject);

/* Leaves a function that crashed as one that is too large, of which nothing is known. */
inline void drop_crashed_body(facts::function *described)
{
    described->blocks = {};
    described->too_large = described->crashed = true;
}

/* verdicts.cc */
void watch_optimizer();

/* statics.cc */
void gather_statics();

/* pragmas.cc */
void watch_pragmas();

/* probe_insert.cc */
bool read_probe_option(const char *key, const char *value);
void watch_probes();

/* analysis.cc: analyses the facts in a child, prints the advice, and returns the record or "". */
std::string analyse_unit(bool link_time, const std::string &earlier_records);

/* diagnostics.cc */
void prepare_to_print();
void print_finding(const facts::finding &finding);
void print_warning(const char *text, facts::place place = {});
void print_note(const char *text);

/* section.cc */
std::string assembly_for_record(const std::string &record);
std::string records_in_assembly_output();

#endif
