/* Turns the addresses of a profile into functions and lines. */
#ifndef PARADVISE_SYMBOLS_H
#define PARADVISE_SYMBOLS_H

#include "model/run.h"

struct symbols;

/* If the file is not `usable`, its addresses are known by its name alone. */
struct symbols *symbols_create(struct arena *arena, struct run_module *module, bool usable);
void symbols_destroy(struct symbols *symbols);

/* The frames at an address, innermost first. */
const run_stack *symbols_frames(struct symbols *symbols, uint64_t address);

/* The variable at an address, or null. */
const char *symbols_variable(struct symbols *symbols, uint64_t address);

#endif
