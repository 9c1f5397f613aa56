#include "tool/run/code/image.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The descriptor is closed at once, so a run may load more files than we may keep open. */
static Elf *map_elf(const char *path, struct stat *status)
{
    elf_version(EV_CURRENT);
    if (stat(path, status) != 0 || !S_ISREG(status->st_mode))
        return NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    if (elf && (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0)) {
        elf_end(elf);
        elf = NULL;
    }
    close(file);
    return elf;
}

const char *file_identity(struct arena *arena, const char *path)
{
    struct stat status;
    Elf *elf = map_elf(path, &status);
    if (!elf)
        return "";
    const unsigned char *id;
    ssize_t size = dwelf_elf_gnu_build_id(elf, (const void **)&id);
    char *text = size > 0
                     ? arena_alloc(arena, 2 * size + 1)
                     : arena_format(arena, "size %lld, time %lld.%09ld", (long long)status.st_size,
                                    (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    for (ssize_t i = 0; i < size; i++)
        snprintf(text + 2 * i, 3, "%02x", id[i]);
    elf_end(elf);
    return text;
}

/* The kernel gives every process the same vDSO, so ours stands in for the program's. */
static Elf *copy_vdso(struct arena *arena)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return NULL;
    size_t size = header->e_shoff + header->e_shnum * header->e_shentsize;
    return elf_memory(memcpy(arena_alloc(arena, size), header, size), size);
}

static void map_zeros(int number, siginfo_t *info, void *context)
{
    (void)context;
    void *page = (void *)((uintptr_t)info->si_addr & -4096);
    if (info->si_code != BUS_ADRERR ||
        mmap(page, 4096, PROT_READ, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
        signal(number, SIG_DFL);
}

void images_survive_truncation(void)
{
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = map_zeros, .sa_flags = SA_SIGINFO}, NULL);
}

struct image *image_open(struct arena *arena, const char *path)
{
    struct image *image = arena_new(arena, struct image);
    bool vdso = strcmp(path, "linux-vdso.so.1") == 0 || strcmp(path, "[vdso]") == 0;
    image->path = arena_copy(arena, path);
    image->identity = file_identity(arena, path);
    image->number = -1;
    image->elf = vdso ? copy_vdso(arena) : map_elf(path, &(struct stat){0});
    image->cfi = image->elf ? dwarf_getcfi_elf(image->elf) : NULL;
    return image;
}

void image_close(struct image *image)
{
    dwarf_cfi_end(image->cfi);
    elf_end(image->elf);
}

const unsigned char *elf_bytes_at(Elf *elf, uint64_t address, size_t *size)
{
    size_t file_size = 0;
    const char *bytes = elf ? elf_rawfile(elf, &file_size) : NULL;
    GElf_Phdr part;
    for (int i = 0; bytes && gelf_getphdr(elf, i, &part); i++) {
        uint64_t inside = address - part.p_vaddr;
        if (part.p_type == PT_LOAD && inside < part.p_filesz && part.p_offset <= file_size &&
            part.p_filesz <= file_size - part.p_offset) {
            *size = part.p_filesz - inside;
            return (const unsigned char *)bytes + part.p_offset + inside;
        }
    }
    return NULL;
}

bool image_address_of_offset(const struct image *image, uint64_t offset, uint64_t *address)
{
    GElf_Phdr part;
    for (int i = 0; image->elf && gelf_getphdr(image->elf, i, &part); i++)
        if (part.p_type == PT_LOAD && part.p_flags & PF_X && offset + 4096 > part.p_offset &&
            offset < part.p_offset + part.p_filesz) {
            *address = part.p_vaddr + offset - part.p_offset;
            return true;
        }
    return false;
}
