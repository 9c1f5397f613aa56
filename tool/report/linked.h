/* Finds the shared libraries that a program needs, without running it or the loader. */
#ifndef PARADVISE_LINKED_H
#define PARADVISE_LINKED_H

#include "base/arena.h"

/* The libraries that the file needs, and those that they need, each once. They are looked for along
   the run path and LD_LIBRARY_PATH, in /usr/local/lib, and beside the file. The distribution's own
   folders are left out. Empty for anything but a dynamically linked file. */
text_list linked_libraries(struct arena *arena, const char *path);

#endif
