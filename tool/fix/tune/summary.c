#include "tool/fix/tune/summary.h"

#include "tool/common/console.h"
#include "tool/common/json_text.h"
#include "tool/fix/remedies/caveats.h"
#include "tool/fix/tune/leftovers.h"
#include "tool/fix/tune/placement.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Without time for the last race, it rests on runs that were not made in turns. */
static struct estimate speedup_of(const struct tuning *tuning)
{
    if (tuning->best.changes.count == 0)
        return (struct estimate){1, 1, 1};
    return tuning->final.pairs
               ? race_estimate(&tuning->final)
               : (struct estimate){.mean = tuning->first.seconds / tuning->best.seconds};
}

static int by_place(const void *left, const void *right, void *unused)
{
    (void)unused;
    const struct change *a = *(struct change *const *)left, *b = *(struct change *const *)right;
    int order = strcmp(a->file->name, b->file->name);
    return order ? order : a->lines.first - b->lines.first;
}

static void print_patches(const struct tuning *tuning, const struct console *console)
{
    change_list patches = {0};
    list_each (change, tuning->best.changes)
        if ((*change)->patch)
            list_push(tuning->arena, patches, *change);
    g_qsort_with_data(patches.items, patches.count, sizeof *patches.items, by_place, NULL);
    if (patches.count)
        console_print(console, STYLE_BOLD, "\nPatches%s\n",
                      tuning->request.apply ? ", applied" : "");
    list_each (slot, patches) {
        const struct change *change = *slot;
        console_print(console, STYLE_PLAIN, "  %s:%d: %s; %s [paradvise:%s]\n", change->file->name,
                      change->lines.first, change->title, change->reason, change->rule);
        if (!patch_is_safe(change->patch))
            console_print(console, STYLE_WARNING, "      unsafe: %s\n",
                          patch_caveats(tuning->arena, change->patch));
    }
}

static void print_kept(const struct console *console, const struct change *change)
{
    console_print(console, STYLE_PLAIN, "  %s: %s%s%s\n", change->title, change->reason,
                  change->cost ? "; " : "", change->cost ? change->cost : "");
}

static void print_flags(const struct tuning *tuning, const struct console *console)
{
    struct arena *arena = tuning->arena;
    text_list own = changes_flags(arena, tuning->best.changes);
    if (tuning->best.flags.count == 0)
        return;
    console_print(console, STYLE_BOLD, "\nFlags to add: %s\n",
                  text_list_join(arena, &tuning->best.flags, " "));
    list_each (change, tuning->best.changes)
        if ((*change)->flags)
            print_kept(console, *change);
    list_each (flag, tuning->best.flags)
        if (!text_list_has(&own, *flag))
            console_print(console, STYLE_PLAIN, "  %s: %s\n", *flag,
                          flag_is_fortran(*flag)
                              ? "for Fortran; it keeps large local arrays off the stack, where "
                                "-fopenmp would put them"
                              : "the patches do nothing without it");
    text_list lines = placement_of_flags(tuning);
    list_each (line, lines)
        console_print(console, STYLE_NOTE, "  %s\n", *line);
}

static void print_settings(const struct tuning *tuning, const struct console *console)
{
    if (changes_settings(tuning->arena, tuning->best.changes).count)
        console_print(console, STYLE_BOLD, "\nEnvironment to run it in\n");
    list_each (change, tuning->best.changes)
        if ((*change)->setting)
            print_kept(console, *change);
}

static void print_leftovers(struct tuning *tuning, const struct console *console)
{
    leftover_list left = leftovers_find(tuning);
    if (left.count)
        console_print(console, STYLE_BOLD, "\nHot loops that were left\n");
    list_each (loop, left) {
        console_print(console, STYLE_PLAIN, "  %s:%d: %.0f%% of the run\n", loop->file, loop->line,
                      100 * loop->share);
        list_each (reason, loop->reasons)
            console_print(console, STYLE_FAINT, "      %s\n", *reason);
    }
    bool any = false;
    list_each (change, tuning->considered) {
        if (!(*change)->flags || !g_str_has_prefix((*change)->reason, "needs --unsafe"))
            continue;
        console_print(console, STYLE_NOTE, any ? "%s %s\n" : "\n%s %s\n", (*change)->title,
                      (*change)->reason);
        any = true;
    }
}

static const char *evidence(const struct tuning *tuning)
{
    const struct trial *trial = &tuning->trial;
    if (trial->check)
        return "and the check passes";
    if (!results_tell(&trial->results))
        return "but it prints nothing to compare";
    return trial->results.tolerance > 0
               ? arena_format(tuning->arena, "with the same results to within %g",
                              trial->results.tolerance)
               : "with the same results";
}

static void print_speedup(const struct tuning *tuning, const struct console *console)
{
    const struct race *race = &tuning->final;
    struct estimate speedup = speedup_of(tuning);
    if (tuning->best.changes.count == 0) {
        console_print(console, STYLE_BOLD, "\nNothing was found that makes it faster.\n");
        return;
    }
    console_print(console, STYLE_GOOD, "\n%.2f times as fast", speedup.mean);
    if (race->pairs > 1)
        console_print(console, STYLE_PLAIN, " (%.2f to %.2f, at 95%% confidence)", speedup.low,
                      speedup.high);
    else
        console_print(console, STYLE_PLAIN, " (roughly: no time was left to repeat it)");
    console_print(console, STYLE_PLAIN, ": from %.2f s to %.2f s, %s.\n",
                  race->pairs ? race_best(race->before_s, race->pairs) : tuning->first.seconds,
                  race->pairs ? race_best(race->after_s, race->pairs) : tuning->best.seconds,
                  evidence(tuning));
}

void summary_print(struct tuning *tuning)
{
    struct console console = console_on(stderr);
    progress("", 0, 0);
    print_patches(tuning, &console);
    print_flags(tuning, &console);
    print_settings(tuning, &console);
    print_leftovers(tuning, &console);
    print_speedup(tuning, &console);
    if (tuning->ran_out)
        console_print(&console, STYLE_NOTE,
                      "The budget ran out; a larger --budget may find more.\n");
    if (tuning->trial.was_disturbed)
        console_print(&console, STYLE_WARNING,
                      "Other programs kept the CPUs busy, so the times are in doubt, and threads "
                      "could not show their worth. Tune again on an idle machine.\n");
}

static json_t *json_texts(text_list texts)
{
    json_t *array = json_array();
    list_each (text, texts)
        json_array_append_new(array, json_text(*text));
    return array;
}

static json_t *json_rounded(double value)
{
    return json_real(round(value * 1000) / 1000);
}

static json_t *json_entry(const char *rule, const char *file, int line, bool kept,
                          const char *reason)
{
    return json_pack("{so so si sb so}", "rule", json_text(rule), "file", json_text(file), "line",
                     line, "kept", kept, "reason", json_text(reason));
}

static void add_changes(const struct tuning *tuning, json_t *patches, json_t *options)
{
    list_each (slot, tuning->considered) {
        const struct change *change = *slot;
        json_t *entry =
            change->patch
                ? json_entry(change->rule, change->file->name, change->lines.first, change->kept,
                             change->reason)
                : json_pack("{sb so}", "kept", change->kept, "reason", json_text(change->reason));
        json_object_set_new(entry, "title", json_text(change->title));
        json_array_append_new(change->patch ? patches : options, entry);
    }
    list_each (file, tuning->files)
        list_each (remark, (*file)->job.remarks)
            json_array_append_new(patches, json_entry(remark->rule, (*file)->name, remark->line,
                                                      false, remark_text(tuning->arena, remark)));
}

const char *summary_save(struct tuning *tuning, const char *path)
{
    struct arena *arena = tuning->arena;
    struct estimate speedup = speedup_of(tuning);
    json_t *environment = json_object(), *patches = json_array(), *options = json_array();
    json_t *loops = json_array();
    text_list settings = changes_settings(arena, tuning->best.changes);
    list_each (setting, settings) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        json_object_set_new(environment, parts[0], json_text(parts[1]));
    }
    add_changes(tuning, patches, options);
    leftover_list left = leftovers_find(tuning);
    list_each (loop, left)
        json_array_append_new(loops,
                              json_pack("{so si so so}", "file", json_text(loop->file), "line",
                                        loop->line, "share", json_rounded(loop->share), "reasons",
                                        json_texts(loop->reasons)));
    json_auto_t *all = json_pack(
        "{si so so so so so so so sb sb si}", "format", 1, "speedup", json_rounded(speedup.mean),
        "interval",
        speedup.high > 0 ? json_pack("[oo]", json_rounded(speedup.low), json_rounded(speedup.high))
                         : json_null(),
        "flags", json_texts(tuning->best.flags), "environment", environment, "patches", patches,
        "options", options, "left", loops, "budget_spent", tuning->ran_out, "busy",
        tuning->trial.was_disturbed, "builds", tuning->builds);
    FILE *out = fopen(path, "we");
    bool written = out && (json_dumpf(all, out, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) == 0) &
                              (fputc('\n', out) != EOF) & (fclose(out) == 0);
    return written ? NULL : strerror(errno);
}
