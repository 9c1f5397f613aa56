/* A program or library as the launcher needs it while the run goes on: its unwinding tables and its
   instructions. Symbols and lines wait for the report. Addresses here are those of the file. */
#ifndef PARADVISE_IMAGE_H
#define PARADVISE_IMAGE_H

#include "base/map.h"

#include <elfutils/libdw.h>

struct image {
    const char *path;
    const char *identity; /* see file_identity() */
    int number;           /* in the profile, or -1 if nothing refers to it yet */
    Elf *elf;             /* null if it cannot be read */
    Dwarf_CFI *cfi;
    struct map unwind_rules, instructions;
    struct code_functions *functions; /* for flow.h */
};

struct image *image_open(struct arena *arena, const char *path);
void image_close(struct image *image);

/* Images are mapped, and the program may overwrite one that it has done with. After this call, what
   is gone reads as zeros. */
void images_survive_truncation(void);

/* The bytes at an address, of which *size follow; null if the file has none there. */
const unsigned char *elf_bytes_at(Elf *elf, uint64_t address, size_t *size);

/* The address at which that offset of the file is loaded, if it holds code. */
bool image_address_of_offset(const struct image *image, uint64_t offset, uint64_t *address);

/* Its build id, or else its size and time. Empty if it is no ELF file. */
const char *file_identity(struct arena *arena, const char *path);

#endif
