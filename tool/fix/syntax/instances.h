/* The text of a template has no types, so where a unit makes one function of it, that is read. */
#ifndef PARADVISE_FIX_INSTANCES_H
#define PARADVISE_FIX_INSTANCES_H

#include "base/map.h"

#include <clang-c/Index.h>

/* Finds the instances that code outside the system's headers names. */
void instances_find(struct arena *arena, CXTranslationUnit unit, struct map *instances);

/* The only instance of a function template, or of a class template's method; or a null cursor. */
CXCursor instance_of(const struct map *instances, CXCursor pattern);

/* "Grid<float>::step(float)" */
const char *instance_name(struct arena *arena, CXCursor instance);

#endif
