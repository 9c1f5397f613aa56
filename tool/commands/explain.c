/* `paradvise explain`: prints a rule's page, or the list of rules. */
#include "rules/driver/registry.h"
#include "tool/commands/commands.h"
#include "tool/common/console.h"
#include "tool/common/embedded.h"

#include <glib.h>
#include <string.h>

static void list_rules(const struct console *console, const char *part)
{
    for (const struct rule *const *rule = all_rules; *rule; rule++) {
        if (!strstr((*rule)->id, part))
            continue;
        console_print(console, STYLE_BOLD, "%-22s", (*rule)->id);
        console_print(console, STYLE_PLAIN, " %s\n", (*rule)->summary);
    }
}

/* The page stays Markdown, except that code is indented instead of fenced. */
static void print_page(const struct console *console, const char *page)
{
    g_auto(GStrv) lines = g_strsplit(page, "\n", -1);
    bool in_code = false;
    for (char **line = lines; *line && (**line || line[1]); line++) {
        if (g_str_has_prefix(*line, "```"))
            in_code = !in_code;
        else if (in_code && **line)
            console_print(console, STYLE_NOTE, "    %s\n", *line);
        else
            console_print(console, **line == '#' ? STYLE_BOLD : STYLE_PLAIN, "%s\n", *line);
    }
}

static int explain(const struct console *console, const char *id)
{
    g_autofree char *bare = g_strdup(strchr(id, ':') ? strchr(id, ':') + 1 : id);
    g_strstrip(g_strdelimit(bare, "[]", ' ')); /* as copied from "[paradvise:vec-alias]" */
    const char *page = embedded_rule_page(bare);
    if (page) {
        print_page(console, page);
        return 0;
    }
    complain("no rule is called '%s'; 'paradvise explain' lists the rules", id);
    struct console errors = console_on(stderr);
    list_rules(&errors, bare);
    return EXIT_BAD_INPUT;
}

int command_explain(int argc, char **argv)
{
    struct console console = console_on(stdout);
    if (argc > 2)
        return complain("explain takes one rule; see 'paradvise explain --help'");
    if (argc == 1)
        list_rules(&console, "");
    else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        puts("Usage: paradvise explain [RULE]\n"
             "Says what a rule finds, why that matters, how to cure it, and what it cannot see.\n"
             "Without RULE, lists the rules.");
    else
        return explain(&console, argv[1]);
    return 0;
}
