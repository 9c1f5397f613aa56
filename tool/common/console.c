#include "tool/common/console.h"

#include <getopt.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

enum { CONTROL_PICTURES = 0x2400, REPLACEMENT = 0xfffd, TAB_STOP = 8, SHORT_TEXT = 512 };
enum { PROGRESS_DELAY_US = 1000000, PROGRESS_INTERVAL_US = 100000 };

static gunichar visible(gunichar c)
{
    if (c < ' ')
        return c == '\t' ? c : CONTROL_PICTURES + c;
    bool reorders_text = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    bool not_in_xml = c == 0xfffe || c == 0xffff;
    return (c >= 0x7f && c < 0xa0) || reorders_text || not_in_xml ? REPLACEMENT : c;
}

bool is_printable_ascii(const char *text)
{
    while (*text >= ' ' && *text <= '~')
        text++;
    return !*text;
}

char *printable(const char *text)
{
    if (text && is_printable_ascii(text))
        return g_strdup(text);
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    GString *result = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at))
        if (g_ascii_isprint(*at))
            g_string_append_c(result, *at);
        else
            g_string_append_unichar(result, visible(g_utf8_get_char(at)));
    return g_string_free(result, FALSE);
}

char *printable_expanded(const char *line)
{
    g_autofree char *text = printable(line);
    if (!strchr(text, '\t'))
        return g_steal_pointer(&text);
    GString *result = g_string_sized_new(strlen(text));
    int column = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '\t')
            g_string_append_printf(result, "%*s", TAB_STOP - column % TAB_STOP, "");
        else
            g_string_append_c(result, *at);
        bool starts_character = (*at & 0xc0) != 0x80;
        column = *at == '\t' ? 0 : column + starts_character;
    }
    return g_string_free(result, FALSE);
}

static bool is_capable_terminal(FILE *out)
{
    return isatty(fileno(out)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

struct console console_on(FILE *out)
{
    const char *refusal = g_getenv("NO_COLOR");
    return (struct console){out, is_capable_terminal(out) && !(refusal && *refusal)};
}

void console_print(const struct console *console, enum style style, const char *format, ...)
{
    static const char *const codes[] = {
        [STYLE_BOLD] = "1",   [STYLE_FAINT] = "2",      [STYLE_GOOD] = "32",
        [STYLE_BAD] = "1;31", [STYLE_WARNING] = "1;35", [STYLE_NOTE] = "36"};
    va_list arguments;
    va_start(arguments, format);
    for (; *format == '\n'; format++)
        fputc('\n', console->out);
    char small[SHORT_TEXT];
    va_list again;
    va_copy(again, arguments);
    bool fits = (size_t)vsnprintf(small, sizeof small, format, arguments) < sizeof small;
    g_autofree char *large = fits ? NULL : g_strdup_vprintf(format, again);
    char *raw = fits ? small : large;
    va_end(again);
    va_end(arguments);

    const char *newlines = format + strlen(format);
    while (newlines > format && newlines[-1] == '\n')
        newlines--;
    raw[strlen(raw) - strlen(newlines)] = '\0';

    g_autofree char *cleaned = is_printable_ascii(raw) ? NULL : printable(raw);
    const char *text = cleaned ? cleaned : raw;
    if (console->colour && style != STYLE_PLAIN && *text)
        fprintf(console->out, "\033[%sm%s\033[m", codes[style], text);
    else
        fputs(text, console->out);
    fputs(newlines, console->out);
}

static bool progress_is_shown;

static void erase_progress(void)
{
    if (progress_is_shown)
        fputs("\r\033[K", stderr);
    progress_is_shown = false;
}

void progress(const char *label, int done, int total)
{
    static gint64 next;
    gint64 now = g_get_monotonic_time();
    next = next ? next : now + PROGRESS_DELAY_US;
    if (done >= total) {
        erase_progress();
    } else if (now >= next && is_capable_terminal(stderr)) {
        fprintf(stderr, "\r%s: %d of %d\033[K", label, done, total);
        progress_is_shown = true;
        next = now + PROGRESS_INTERVAL_US;
    }
}

int complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *message = printable(raw);
    erase_progress();
    fprintf(stderr, "paradvise: %s\n", message);
    return EXIT_BAD_INPUT;
}

int complain_of_option(int result, char **argv)
{
    const char *given = argv[optind - 1], letter[] = {'-', (char)optopt, '\0'};
    if (result == ':')
        return complain("the option '%s' needs a value", given);
    return complain("unknown option '%s'; 'paradvise %s --help' lists the options",
                    optopt && !g_str_has_prefix(given, "--") ? letter : given, argv[0]);
}

const char *plural(long count)
{
    return count == 1 ? "" : "s";
}
