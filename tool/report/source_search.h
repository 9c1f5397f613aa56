/* A record may name a source by a path that is not on this machine: the build used a prefix map, or
   the project has moved since. */
#ifndef PARADVISE_SOURCE_SEARCH_H
#define PARADVISE_SOURCE_SEARCH_H

#include "model/report.h"

/* Fills the report's `found_paths`, before it is assembled. A file is looked for under each ending
   of its path, in and above the folder of its binary and the current one. Only a file with the
   compiled contents is taken. */
void sources_search(struct report *report);

#endif
