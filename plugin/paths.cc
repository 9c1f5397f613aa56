/* Under -ffile-prefix-map and its kin, the facts name files as the debug information does. So the
   record is the same wherever it is built, and a run's samples match its places. */
#include "plugin/plugin.h"

#include "file-prefix-map.h"

namespace
{

/* Without debug information, __FILE__ is the only other place where an object shows a path.
   'paradvise fix' asks for details, about scratch objects, and looks for the real names in them. */
std::string remapped(const std::string &path)
{
    if (unit_facts.details)
        return path;
    std::string name = remap_debug_filename(path.c_str());
    return name == path && debug_info_level == DINFO_LEVEL_NONE ? remap_macro_filename(path.c_str())
                                                                : name;
}

} // namespace

const char *recorded_path(const char *path)
{
    static facts::map names;
    if (!path)
        return nullptr;
    void **known = facts::map_at_text(unit_facts.arena, &names, path);
    if (!*known) {
        char *name = facts::arena_copy(unit_facts.arena, remapped(path).c_str());
        if (strcmp(name, path) != 0) {
            if (!unit_facts.real_paths)
                unit_facts.real_paths = make_fact<facts::map>();
            *facts::map_at_text(unit_facts.arena, unit_facts.real_paths, name) =
                facts::arena_copy(unit_facts.arena, path);
        }
        *known = name;
    }
    return static_cast<const char *>(*known);
}

/* An object without debug information does not show its folder, so its author may have mapped only
   what lies inside the folder, or only the sources. */
const char *recorded_directory()
{
    const std::string real = getpwd(), inside = real + '/';
    std::string name = remapped(real);
    if (name == real && debug_info_level == DINFO_LEVEL_NONE) {
        if (remapped(inside) != inside)
            name = remapped(inside) + '.';
        else if (remapped(main_input_filename) != main_input_filename)
            name = ".";
    }
    return facts::arena_copy(unit_facts.arena, name.empty() ? "." : name.c_str());
}
