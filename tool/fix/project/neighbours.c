/* An object that is newer than its source answers from its record. Without one, it is enough that
   none of its undefined symbols uses such state. Only the rest is compiled. */
#include "tool/fix/project/neighbours.h"

#include "analysis/library/library.h"
#include "tool/common/binary.h"
#include "tool/common/console.h"
#include "tool/fix/project/files.h"

#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What a loop itself does, or what every program does, tells nothing. */
static const unsigned OWN_USES = USE_SETS_ERRNO | USE_READS_LOCALE | USE_READS_CTYPE;

static void add_record(struct arena *arena, struct neighbours *found, struct record *record)
{
    list_each (note, record->state)
        state_notes_add(arena, &found->state, (unsigned)note->use, note->place);
    list_push(arena, found->records, record);
}

bool neighbours_add_source(struct recipe *recipe, struct neighbours *found)
{
    const struct text *text;
    const char *error = file_load(recipe, &text);
    struct record *record = error ? NULL : recipe_compile(recipe, text, "-O0 -w", &error);
    if (record) {
        record->source = recipe->path; /* and not the copy that was compiled */
        add_record(recipe->arena, found, record);
    }
    return record;
}

static bool add_symbols(Elf *elf, Elf_Scn *section, unsigned *uses)
{
    GElf_Shdr header;
    GElf_Sym symbol;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
        return false;
    Elf_Data *data = elf_getdata(section, NULL);
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (name && strcmp(name, "__gnu_lto_slim") == 0)
            return false;
        const struct library_function *row =
            name && *name && symbol.st_shndx == SHN_UNDEF ? library_named("", name) : NULL;
        *uses |= row ? row->state & ~OWN_USES : 0;
    }
    return true;
}

/* False if the file shows no symbols. */
static bool read_symbols(const char *path, unsigned *uses)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    bool found = false;
    for (Elf_Scn *section = NULL; elf && !found && (section = elf_nextscn(elf, section));)
        found = add_symbols(elf, section, uses);
    elf_end(elf);
    close(descriptor);
    return found;
}

/* Instructions and %m leave no symbol. */
static bool may_hide_a_use(const char *path)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) &&
           g_regex_match_simple("_MM_[SG]ET_|_mm_[sg]etcsr|mxcsr|_FPU_SETCW|fldcw|%m", text,
                                G_REGEX_RAW, 0);
}

static bool is_current(const struct database_entry *entry)
{
    struct stat source, object;
    return entry->object && stat(entry->path, &source) == 0 && stat(entry->object, &object) == 0 &&
           S_ISREG(object.st_mode) && object.st_mtime >= source.st_mtime;
}

static void add_entry(struct arena *arena, const struct database_entry *entry,
                      struct neighbours *found)
{
    record_list records = {0};
    unsigned uses = 0;
    bool current = is_current(entry);
    if (current && !binary_read_records(arena, entry->object, &records, NULL) && records.count &&
        records.items[0]->notes_state) {
        add_record(arena, found, records.items[0]);
        return;
    }
    bool has_symbols = entry->object && read_symbols(entry->object, &uses);
    if (current && has_symbols && !(uses & ~state_notes_uses(&found->state)) &&
        !may_hide_a_use(entry->path))
        return;
    struct recipe recipe = {.arena = arena, .name = entry->path, .path = entry->path};
    if (recipe_from_entry(&recipe, entry) || !neighbours_add_source(&recipe, found))
        state_notes_add(arena, &found->state, uses, (struct place){0});
}

void neighbours_add_database(struct arena *arena, const char *database, const text_list *skipped,
                             struct neighbours *found)
{
    database_entries entries = {0};
    if (database_read(arena, database, &entries))
        return;
    for (int i = 0; i <= entries.count; i++) {
        progress("reading the other files", i, entries.count);
        if (i < entries.count && !text_list_has(skipped, entries.items[i].path))
            add_entry(arena, &entries.items[i], found);
    }
}

record_list neighbours_of(struct arena *arena, const struct neighbours *found, const char *path)
{
    record_list others = {0};
    list_each (record, found->records) {
        g_autofree char *given = g_canonicalize_filename((*record)->source, (*record)->directory);
        g_autofree char *real = realpath(given, NULL);
        if (real && strcmp(real, path) != 0)
            list_push(arena, others, *record);
    }
    return others;
}
