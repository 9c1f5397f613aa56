/* Takes records out of ELF files and archives of them. */
#ifndef PARADVISE_BINARY_H
#define PARADVISE_BINARY_H

#include "model/record.h"

/* Appends the file's records. Returns null, or why it cannot be read. A sound file without a record
   is no error: it appends nothing, and sets *why_none, if that is not null, to a hint. */
const char *binary_read_records(struct arena *arena, const char *path, record_list *records,
                                const char **why_none);

#endif
