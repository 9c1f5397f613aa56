/* Finds the rest of paradvise from where the command itself is, so that a tree can be moved. */
#ifndef PARADVISE_INSTALLED_H
#define PARADVISE_INSTALLED_H

/* The absolute path of, say, "lib/paradvise.so" in the tree whose bin/ holds this command. */
const char *installed_path(const char *relative);

#endif
