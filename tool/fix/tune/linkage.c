#include "tool/fix/tune/linkage.h"

#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

static void read_section(struct arena *arena, Elf *elf, Elf_Scn *section, struct linkage *linkage)
{
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header))
        return;
    if (header.sh_type == SHT_NOBITS)
        linkage->static_bytes += header.sh_size;
    Elf_Data *data = header.sh_type == SHT_DYNSYM ? elf_getdata(section, NULL) : NULL;
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (name && symbol.st_shndx == SHN_UNDEF && g_str_has_prefix(name, "_ZGV") &&
            g_ascii_islower(name[4]))
            text_list_add(arena, &linkage->vector_functions, arena_copy(arena, name));
    }
}

struct linkage linkage_read(struct arena *arena, const text_list *paths)
{
    struct linkage linkage = {0};
    elf_version(EV_CURRENT);
    list_each (path, *paths) {
        int descriptor = open(*path, O_RDONLY | O_CLOEXEC);
        struct stat status;
        if (descriptor < 0)
            continue;
        if (fstat(descriptor, &status) == 0)
            linkage.newest_s = MAX(linkage.newest_s, (double)status.st_mtim.tv_sec +
                                                         (double)status.st_mtim.tv_nsec * 1e-9);
        Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
        for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
            read_section(arena, elf, section, &linkage);
        elf_end(elf);
        close(descriptor);
    }
    return linkage;
}
