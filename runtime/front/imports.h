/* Reads what loaded objects define and import, and redirects their imports. It works on their
   tables in memory, since asking the loader would run constructors early, keep libraries from being
   unloaded, and clear the program's dlerror(). */
#ifndef PARADVISE_IMPORTS_H
#define PARADVISE_IMPORTS_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

struct loaded {
    uintptr_t bias;
    const ElfW(Phdr) * segments;
    int segment_count;
    const char *path; /* empty for the program */
    const char *name; /* its soname, or else its path */
    bool from_start;  /* it came with the program, so all others look their symbols up in it */

    const char *strings;
    const ElfW(Sym) * symbols;
    const uint32_t *gnu_hash, *old_hash;
    struct {
        const ElfW(Rela) * items;
        size_t count;
    } relocations[2];
};

/* Visits the objects in the order of their loading, until `visit` returns true. The first call must
   come before any dlopen. */
bool loaded_each(bool (*visit)(const struct loaded *object, void *data), void *data);

bool loaded_holds(const struct loaded *object, const void *address);

/* The function of that name that the object exports, or null. */
void *loaded_function(const struct loaded *object, const char *name);

/* A word through which an object calls a function, or in which it keeps its address. */
struct import {
    const char *name;
    void **word;
    bool unbound; /* the loader will look it up at its first call */
};

/* Offers each import of a relocated object to `divert`, which gives its new value, or null. */
void imports_redirect(const struct loaded *object, void *(*divert)(const struct import *import));

#endif
