#include "runtime/front/imports.h"

#include "runtime/arch/machine.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const ElfW(Phdr) *
    find_segment(const struct loaded *object, uint32_t type, uintptr_t address)
{
    for (int i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        if (segment->p_type == type && address - object->bias - segment->p_vaddr < segment->p_memsz)
            return segment;
    }
    return NULL;
}

bool loaded_holds(const struct loaded *object, const void *address)
{
    return find_segment(object, PT_LOAD, (uintptr_t)address);
}

static void read_tags(struct loaded *object, const ElfW(Dyn) * tags)
{
    const ElfW(Dyn) *soname = NULL;
    for (const ElfW(Dyn) *tag = tags; tag->d_tag != DT_NULL; tag++) {
        /* The loader has added the bias, unless the tags are read-only. */
        uintptr_t value = tag->d_un.d_val;
        const void *table = (void *)(value < object->bias ? value + object->bias : value);
        if (tag->d_tag == DT_STRTAB)
            object->strings = table;
        else if (tag->d_tag == DT_SYMTAB)
            object->symbols = table;
        else if (tag->d_tag == DT_GNU_HASH)
            object->gnu_hash = table;
        else if (tag->d_tag == DT_HASH)
            object->old_hash = table;
        else if (tag->d_tag == DT_RELA || tag->d_tag == DT_JMPREL)
            object->relocations[tag->d_tag == DT_JMPREL].items = table;
        else if (tag->d_tag == DT_RELASZ || tag->d_tag == DT_PLTRELSZ)
            object->relocations[tag->d_tag == DT_PLTRELSZ].count = value / sizeof(ElfW(Rela));
        else if (tag->d_tag == DT_SONAME)
            soname = tag;
    }
    if (soname)
        object->name = object->strings + soname->d_un.d_val;
}

struct tour {
    bool (*visit)(const struct loaded *object, void *data);
    void *data;
    unsigned long long visited;
};

static int visit_object(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    static unsigned long long count_at_start; /* the loader's lock guards it */
    count_at_start = count_at_start ? count_at_start : info->dlpi_adds - info->dlpi_subs;
    struct tour *tour = data;
    struct loaded object = {.bias = info->dlpi_addr,
                            .segments = info->dlpi_phdr,
                            .segment_count = info->dlpi_phnum,
                            .path = info->dlpi_name,
                            .name = info->dlpi_name,
                            .from_start = tour->visited++ < count_at_start};
    for (int i = 0; i < object.segment_count; i++)
        if (object.segments[i].p_type == PT_DYNAMIC)
            read_tags(&object, (const void *)(object.bias + object.segments[i].p_vaddr));
    return object.symbols && tour->visit(&object, tour->data);
}

bool loaded_each(bool (*visit)(const struct loaded *object, void *data), void *data)
{
    return dl_iterate_phdr(visit_object, &(struct tour){visit, data, 0});
}

static void *function_at(const struct loaded *object, uint32_t index, const char *name)
{
    const ElfW(Sym) *symbol = &object->symbols[index];
    bool defines = symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
                   strcmp(object->strings + symbol->st_name, name) == 0;
    return defines ? (void *)(object->bias + symbol->st_value) : NULL;
}

static void *find_by_gnu_hash(const struct loaded *object, const char *name)
{
    const struct {
        uint32_t bucket_count, first_hashed, filter_count, shift;
        ElfW(Addr) filter[];
    } *table = (const void *)object->gnu_hash;
    const uint32_t *buckets = (const void *)(table->filter + table->filter_count);
    const uint32_t *hashes = buckets + table->bucket_count;
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    uint32_t index = table->bucket_count ? buckets[hash % table->bucket_count] : 0;
    while (index) {
        void *function = function_at(object, index, name);
        if (function)
            return function;
        index = hashes[index - table->first_hashed] & 1 ? 0 : index + 1;
    }
    return NULL;
}

/* The old table serves only for its count of symbols: few objects have no other. */
void *loaded_function(const struct loaded *object, const char *name)
{
    if (object->gnu_hash)
        return find_by_gnu_hash(object, name);
    void *function = NULL;
    for (uint32_t i = 0; object->old_hash && i < object->old_hash[1] && !function; i++)
        function = function_at(object, i, name);
    return function;
}

/* The loader has made the whole pages of PT_GNU_RELRO read-only. */
static void overwrite(const struct loaded *object, void **word, void *value)
{
    uintptr_t size = getpagesize(), page = (uintptr_t)word & -size;
    const ElfW(Phdr) *fixed = find_segment(object, PT_GNU_RELRO, page + size - 1);
    if (fixed && mprotect((void *)page, size, PROT_READ | PROT_WRITE) != 0)
        return;
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
    if (fixed)
        mprotect((void *)page, size, PROT_READ);
}

static void redirect(const struct loaded *object, const ElfW(Rela) * relocation,
                     void *(*divert)(const struct import *import))
{
    uint32_t type = ELF64_R_TYPE(relocation->r_info);
    if (type != RELOCATES_CALL && type != RELOCATES_ADDRESS && type != RELOCATES_DATA)
        return;
    uintptr_t address = object->bias + relocation->r_offset;
    const ElfW(Phdr) *segment = find_segment(object, PT_LOAD, address);
    if (!segment || !(segment->p_flags & PF_W) || address % sizeof(void *))
        return;
    const ElfW(Sym) *symbol = &object->symbols[ELF64_R_SYM(relocation->r_info)];
    struct import import = {.name = object->strings + symbol->st_name, .word = (void **)address};
    import.unbound = type == RELOCATES_CALL && loaded_holds(object, *import.word) &&
                     (symbol->st_shndx == SHN_UNDEF ||
                      (uintptr_t)*import.word != object->bias + symbol->st_value);
    void *value = divert(&import);
    if (value)
        overwrite(object, import.word, value);
}

void imports_redirect(const struct loaded *object, void *(*divert)(const struct import *import))
{
    for (int table = 0; table < 2; table++)
        for (size_t i = 0; i < object->relocations[table].count; i++)
            redirect(object, &object->relocations[table].items[i], divert);
}
