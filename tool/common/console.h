/* Talking to a person: errors, colour and progress. Names and source come from users' files, so
   they pass through `printable` before they reach a terminal or markup. */
#ifndef PARADVISE_CONSOLE_H
#define PARADVISE_CONSOLE_H

#include "base/arena.h"

#include <stdio.h>

enum { EXIT_REGRESSION = 1, EXIT_BAD_INPUT = 2 };

/* Valid UTF-8 in which control characters other than tab are visible symbols. Free it with g_free.
   Null becomes empty. */
char *printable(const char *text);

/* The same for a line of source, with its tabs turned into spaces. */
char *printable_expanded(const char *line);

/* Whether the text is printable as it is, for the quick reason that it is plain ASCII. */
bool is_printable_ascii(const char *text);

enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_FAINT,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_WARNING,
    STYLE_NOTE
};

struct console {
    FILE *out;
    bool colour;
};

/* Colour is for a terminal only, and never under NO_COLOR. */
struct console console_on(FILE *out);

/* Like fprintf. The whole result is made printable, apart from newlines at the ends of the format.
 */
void console_print(const struct console *console, enum style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Prints "paradvise: MESSAGE" on standard error, and returns EXIT_BAD_INPUT. */
int complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Complains about the option for which getopt_long, given options that start with ':', has just
   returned `result`. argv[0] is the subcommand. */
int complain_of_option(int result, char **argv);

/* Shows "LABEL: DONE of TOTAL" on a terminal, once the command has been busy for a second. The line
   is erased when `done` reaches `total`. */
void progress(const char *label, int done, int total);

/* "s" unless the count is one. */
const char *plural(long count);

#endif
