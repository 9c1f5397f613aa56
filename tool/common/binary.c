/* libelf reads the files. It takes a file that is cut short for one with fewer sections or members,
   so sizes are checked here. */
#include "tool/common/binary.h"

#include "base/map.h"
#include "tool/common/workers.h"

#include <ar.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <gelf.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define THIN_ARMAG "!<thin>\n"

static const char cut_short[] = "the file is cut short";

struct reading {
    struct arena *arena;
    record_list *records;
    bool saw_lto;
    text_list units; /* the source files that its symbols name */
};

static const char *read_file(struct reading *reading, const char *path, bool is_member);

/* The part of a section that one unit left. */
struct piece {
    const char *bytes, *error;
    size_t size;
    record_list records;
};

static void read_piece(struct arena *arena, int number, void *pieces)
{
    struct piece *piece = (struct piece *)pieces + number;
    piece->error = records_read(arena, piece->bytes, piece->size, &piece->records);
}

static const char *read_section(struct reading *reading, const char *bytes, size_t size)
{
    LIST(struct piece) pieces = {0};
    for (size_t at = 0, length; at < size; at += length + 1)
        if ((length = strnlen(bytes + at, size - at)))
            list_push(reading->arena, pieces,
                      (struct piece){.bytes = bytes + at, .size = MIN(length + 1, size - at)});
    workers_run(reading->arena, NULL, pieces.count, read_piece, pieces.items);
    list_each (piece, pieces) {
        if (piece->error)
            return piece->error;
        list_append(reading->arena, *reading->records, piece->records);
    }
    return NULL;
}

static void read_units(struct reading *reading, Elf *elf, Elf_Scn *section, const GElf_Shdr *about)
{
    /* The start-up files of glibc and GCC. */
    static const char *const ignored[] = {
        "",           "crt*",      "?crt1.o",        "<artificial>",
        "*.oS",       "init.c",    "static-reloc.c", "abi-note.c",
        "elf-init.c", "libgcc2.c", "offloadstuff.c"};
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && i < (int)about->sh_info && gelf_getsym(data, i, &symbol); i++) {
        const char *name = GELF_ST_TYPE(symbol.st_info) == STT_FILE
                               ? elf_strptr(elf, about->sh_link, symbol.st_name)
                               : NULL;
        for (int j = 0; name && j < COUNT_OF(ignored); j++)
            name = fnmatch(ignored[j], name, 0) == 0 ? NULL : name;
        if (name)
            list_push(reading->arena, reading->units, arena_copy(reading->arena, name));
    }
}

/* The first of the file's records carries the names of the units that left none. */
static void note_unrecorded(struct reading *reading, struct record **records, int count)
{
    struct map recorded = {0};
    for (int i = 0; i < count; i++)
        ++*(uintptr_t *)map_at_text(reading->arena, &recorded, basename(records[i]->source));
    list_each (unit, reading->units) {
        uintptr_t *left = (uintptr_t *)map_at_text(reading->arena, &recorded, basename(*unit));
        if (*left)
            --*left;
        else if (count)
            list_push(reading->arena, records[0]->unrecorded, *unit);
    }
}

static const char *read_object(struct reading *reading, Elf *elf, size_t size)
{
    GElf_Ehdr header;
    size_t names;
    if (!gelf_getehdr(elf, &header) || header.e_shoff > size ||
        (size_t)header.e_shnum * header.e_shentsize > size - header.e_shoff ||
        elf_getshdrstrndx(elf, &names) != 0)
        return cut_short;

    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr about;
        const char *name =
            gelf_getshdr(section, &about) ? elf_strptr(elf, names, about.sh_name) : NULL;
        if (!name)
            return "its table of sections is damaged";
        if (about.sh_type == SHT_SYMTAB)
            read_units(reading, elf, section, &about);
        reading->saw_lto |= g_str_has_prefix(name, ".gnu.lto_");
        if (strcmp(name, RECORD_SECTION) != 0 || about.sh_type == SHT_NOBITS)
            continue;
        const Elf_Data *data = elf_rawdata(section, NULL);
        const char *error = data ? read_section(reading, data->d_buf, data->d_size) : cut_short;
        if (error)
            return error;
    }
    return NULL;
}

static const char *in_member(struct reading *reading, const char *name, const char *error)
{
    return error ? arena_format(reading->arena, "member %s: %s", name, error) : NULL;
}

static const char *read_archive(struct reading *reading, int descriptor, Elf *archive, size_t size)
{
    const char *error = NULL;
    size_t end = SARMAG;
    Elf_Cmd next = ELF_C_READ;
    for (Elf *member; !error && (member = elf_begin(descriptor, next, archive));) {
        const Elf_Arhdr *header = elf_getarhdr(member);
        struct ar_hdr raw = {0};
        if (!header || pread(descriptor, &raw, sizeof raw, elf_getaroff(member)) != sizeof raw)
            error = cut_short;
        raw.ar_fmag[0] = '\0';
        end = elf_getbase(member) + g_ascii_strtoull(raw.ar_size, NULL, 10);
        if (!error && elf_kind(member) == ELF_K_ELF)
            error =
                in_member(reading, header->ar_name, read_object(reading, member, header->ar_size));
        next = elf_next(member);
        elf_end(member);
    }
    return error || end == size || end + end % 2 == size ? error : cut_short;
}

/* A thin archive, which libelf does not read, only lists the paths of its members. */
static const char *read_thin_archive(struct reading *reading, const char *path)
{
    g_autofree char *bytes = NULL, *folder = g_path_get_dirname(path);
    gsize size = 0;
    g_file_get_contents(path, &bytes, &size, NULL);

    for (size_t at = SARMAG; at + sizeof(struct ar_hdr) <= size;) {
        const struct ar_hdr *header = (const void *)(bytes + at);
        size_t length = g_ascii_strtoull(header->ar_size, NULL, 10);
        at += sizeof *header;
        if (length > size - at)
            return cut_short;
        if (strncmp(header->ar_name, "//", 2) != 0) {
            at += length + length % 2;
            continue;
        }
        bytes[at + length] = '\0';
        g_auto(GStrv) names = g_strsplit(bytes + at, "/\n", -1);
        for (char **name = names; *name && name[1]; name++) {
            g_autofree char *member = g_build_filename(**name == '/' ? "" : folder, *name, NULL);
            const char *error = in_member(reading, *name, read_file(reading, member, true));
            if (error)
                return error;
        }
        break;
    }
    return NULL;
}

static const char *read_descriptor(struct reading *reading, const char *path, int descriptor,
                                   bool is_member)
{
    struct stat status;
    char magic[SARMAG + 1] = "";
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return "not a regular file";
    if (pread(descriptor, magic, SARMAG, 0) <= 0)
        return "the file is empty, so it has no record";
    if (strcmp(magic, THIN_ARMAG) == 0 && !is_member)
        return read_thin_archive(reading, path);

    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    const char *error = "it has no record: it is not an object, archive, program or library";
    if (elf_kind(elf) == ELF_K_AR)
        error = read_archive(reading, descriptor, elf, status.st_size);
    else if (strncmp(magic, ELFMAG, SELFMAG) == 0)
        error = read_object(reading, elf, status.st_size);
    elf_end(elf);
    return error;
}

static const char *read_file(struct reading *reading, const char *path, bool is_member)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return strerror(errno);
    const char *error = read_descriptor(reading, path, descriptor, is_member);
    close(descriptor);
    return error;
}

const char *binary_read_records(struct arena *arena, const char *path, record_list *records,
                                const char **why_none)
{
    struct reading reading = {.arena = arena, .records = records};
    int before = records->count;
    const char *error = read_file(&reading, path, false);
    for (int i = before; i < records->count; i++)
        records->items[i]->binary = arena_copy(arena, path);
    if (records->count > before)
        note_unrecorded(&reading, records->items + before, records->count - before);
    if (!error && why_none && records->count == before)
        *why_none = reading.saw_lto
                        ? "no record outside its -flto bytecode; report on the linked program, or "
                          "compile with -ffat-lto-objects"
                        : "no record; compile it with -fplugin=paradvise.so, or under 'paradvise "
                          "build'";
    return error;
}
