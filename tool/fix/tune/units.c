#include "tool/fix/tune/units.h"

#include "analysis/program/settle.h"
#include "model/report.h"
#include "tool/common/binary.h"

#include <fts.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

static const char *real_path(struct arena *arena, const char *directory, const char *file)
{
    g_autofree char *real = realpath(path_from(arena, directory, file), NULL);
    return arena_copy(arena, real);
}

static struct build_unit *unit_at(const struct units *units, const char *path)
{
    list_each (unit, units->list)
        if (g_strcmp0(unit->entry.path, path) == 0)
            return unit;
    return NULL;
}

void units_learn(struct units *units, const struct build_log *log)
{
    struct arena *arena = units->arena;
    list_each (compile, log->compiles) {
        struct database_entry entry = {real_path(arena, compile->directory, compile->file),
                                       compile->directory,
                                       .words = {(const char **)compile->arguments,
                                                 (int)g_strv_length(compile->arguments), 0}};
        if (entry.path && !unit_at(units, entry.path))
            list_push(arena, units->list, (struct build_unit){.entry = entry});
    }
    list_each (output, log->outputs)
        text_list_add(arena, &units->outputs, *output);
}

const char *record_path(struct arena *arena, const struct record *record, const char *file)
{
    return file ? real_path(arena, record->directory, file) : NULL;
}

const struct source_file *record_file(struct arena *arena, const struct record *record,
                                      const char *path)
{
    list_each (file, record->files)
        if (g_strcmp0(record_path(arena, record, file->path), path) == 0)
            return file;
    return NULL;
}

/* Of a source that is compiled in several ways, the first record stands. */
static void read_output(struct units *units, const char *path, struct map *seen)
{
    struct arena *arena = units->arena;
    void **was_read = map_at_text(arena, seen, path);
    record_list records = {0};
    if (!*was_read)
        binary_read_records(arena, path, &records, NULL);
    *was_read = units;
    list_each (record, records) {
        struct build_unit *unit = unit_at(units, record_path(arena, *record, (*record)->source));
        if (!unit || unit->record || (*record)->link_time)
            continue;
        unit->record = *record;
        list_push(arena, units->records, *record);
        list_append(arena, units->state, (*record)->state);
    }
}

static bool lacks_records(const struct units *units)
{
    return units->records.count < units->list.count;
}

void units_read_records(struct units *units, const record_list *ran)
{
    struct map seen = {0};
    units->records = (record_list){0};
    units->state = (state_notes){0};
    list_each (unit, units->list)
        unit->record = NULL;
    list_each (record, *ran)
        if ((*record)->binary)
            read_output(units, (*record)->binary, &seen);
    list_each (output, units->outputs)
        if (lacks_records(units))
            read_output(units, *output, &seen);
    program_settle(units->arena, &units->records, !lacks_records(units));
}

const char *unit_option(struct arena *arena, const struct build_unit *unit, const char *pattern)
{
    const char *found = NULL;
    option_list options = gcc_options_read(arena, unit->entry.directory, unit->entry.words);
    list_each (option, options)
        found = g_pattern_match_simple(pattern, option->word) ? option->word : found;
    return found;
}

bool units_all_have(const struct units *units, const char *pattern)
{
    list_each (unit, units->list)
        if (!unit_option(units->arena, unit, pattern))
            return false;
    return true;
}

const char *unit_recipe(const struct units *units, const struct build_unit *unit, text_list flags,
                        struct recipe *recipe)
{
    struct arena *arena = units->arena;
    struct database_entry entry = unit->entry;
    entry.words = (text_list){0};
    list_append(arena, entry.words, unit->entry.words);
    list_append(arena, entry.words, flags);
    *recipe = (struct recipe){.arena = arena,
                              .name = entry.path,
                              .path = entry.path,
                              .others = &units->state,
                              .is_whole = !lacks_records(units)};
    list_each (record, units->records)
        if (*record != unit->record)
            list_push(arena, recipe->program, *record);
    return recipe_from_entry(recipe, &entry);
}

/* The build has compiled them in an order that works. */
void units_remake_modules(const struct units *units)
{
    list_each (unit, units->list) {
        struct recipe recipe;
        if (unit->record && unit->record->language == LANGUAGE_FORTRAN &&
            !unit_recipe(units, unit, (text_list){0}, &recipe))
            recipe_write_modules(&recipe);
    }
}

static bool mentions(struct arena *arena, const char *path, const char *pattern)
{
    return g_regex_match_simple(pattern, file_text(arena, path), G_REGEX_MULTILINE | G_REGEX_RAW,
                                0);
}

static bool is_header(const char *name)
{
    return g_regex_match_simple("\\.(h|hh|hp|hpp|hxx|h\\+\\+|tcc|tpp|txx|ipp|inl|inc|def|fh|fi)$",
                                name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* Which headers a unit reads is not known, so all of the project's count. */
const char *units_find_dormant(const struct units *units, const struct mirror *mirror,
                               const char *flag, const char *pattern)
{
    struct arena *arena = units->arena;
    if (units_all_have(units, flag))
        return NULL;
    list_each (unit, units->list) {
        if (unit_option(arena, unit, flag))
            continue;
        if (mentions(arena, unit->entry.path, pattern))
            return unit->entry.path;
        for (int i = 0; unit->record && i < unit->record->files.count; i++) {
            const char *path = record_path(arena, unit->record, unit->record->files.items[i].path);
            if (path && path_is_within(path, mirror->work) && mentions(arena, path, pattern))
                return path;
        }
    }
    const char *found = NULL;
    FTS *tree = fts_open((char *[]){(char *)mirror->work, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; !found && (entry = fts_read(tree));)
        if (entry->fts_info == FTS_F && is_header(entry->fts_name) &&
            mentions(arena, entry->fts_path, pattern))
            found = arena_copy(arena, entry->fts_path);
    fts_close(tree);
    return found;
}
