/* Files of the source tree that the build copies into the command: EMBEDDED in tool/build.mk. */
#ifndef PARADVISE_EMBEDDED_H
#define PARADVISE_EMBEDDED_H

/* The text of the file with that path from the top of the tree, or null. */
const char *embedded_file(const char *path);

/* The rule's page in Markdown, or null. */
const char *embedded_rule_page(const char *id);

#endif
