#include "tool/fix/tune/change.h"

#include <string.h>

change_list changes_join(struct arena *arena, change_list first, change_list second)
{
    change_list all = {0};
    list_append(arena, all, first);
    list_append(arena, all, second);
    return all;
}

bool changes_have(change_list changes, const struct change *change)
{
    list_each (each, changes)
        if (*each == change)
            return true;
    return false;
}

change_list changes_without(struct arena *arena, change_list all, change_list unwanted)
{
    change_list left = {0};
    list_each (change, all)
        if (!changes_have(unwanted, *change))
            list_push(arena, left, *change);
    return left;
}

const struct text *changes_text(change_list changes, const struct project_file *file)
{
    patch_list latest = {0};
    list_each (change, changes) {
        if ((*change)->file != file)
            continue;
        if (latest.count && latest.items[0]->version != (*change)->patch->version)
            latest.count = 0;
        list_push(file->job.recipe.arena, latest, (*change)->patch);
    }
    return latest.count ? patches_apply(latest.items[0]->version, latest) : file->job.original;
}

text_list changes_flags(struct arena *arena, change_list changes)
{
    text_list flags = {0};
    list_each (change, changes) {
        g_auto(GStrv) words = g_strsplit((*change)->flags ? (*change)->flags : "", " ", 0);
        for (char **word = words; *word; word++)
            text_list_add(arena, &flags, arena_copy(arena, *word));
    }
    text_list left = {0};
    list_each (flag, flags)
        if (strcmp(*flag, "-ffp-contract=off") != 0 || !text_list_has(&flags, "-ffp-contract=fast"))
            list_push(arena, left, *flag);
    return left;
}

text_list changes_settings(struct arena *arena, change_list changes)
{
    text_list settings = {0};
    list_each (change, changes)
        if ((*change)->setting)
            list_push(arena, settings, (*change)->setting);
    return settings;
}

bool changes_add_threads(change_list changes)
{
    list_each (change, changes)
        if ((*change)->patch ? patch_adds_threads((*change)->patch)
                             : g_strcmp0((*change)->flags, "-fopenmp") == 0)
            return true;
    return false;
}

const char *changes_name(struct arena *arena, change_list changes)
{
    text_list names = {0}, others = {0};
    const struct change *patched = NULL;
    int patches = 0;
    list_each (change, changes)
        if ((*change)->patch && ++patches)
            patched = *change;
        else
            list_push(arena, others, (*change)->title);
    if (patched)
        list_push(arena, names,
                  patches > 1 ? arena_format(arena, "%d patches", patches)
                              : arena_format(arena, "%s:%d: %s", patched->file->name,
                                             patched->lines.first, patched->title));
    list_append(arena, names, others);
    return text_list_join(arena, &names, ", ");
}
