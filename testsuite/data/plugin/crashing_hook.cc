// A second plugin. It makes a function of GCC's that paradvise calls, and that GCC itself does not
// call at -O0, fail in the way that the name of the function being compiled asks for.
#include "gcc-plugin.h"
#include "backend.h"
#include "target.h"
#include "tree.h"
#include "diagnostic-core.h"

int plugin_is_GPL_compatible;

static int descend(volatile char *above)
{
    volatile char frame[1 << 16];
    frame[0] = *above;
    return descend(frame) + frame[0];
}

static machine_mode preferred_mode(scalar_mode)
{
    tree name = current_function_decl ? DECL_NAME(current_function_decl) : NULL_TREE;
    volatile char start = 0;
    if (name && id_equal(name, "asserts"))
        gcc_unreachable();
    if (name && id_equal(name, "gives_up"))
        internal_error("on purpose");
    if (name && id_equal(name, "faults"))
        *(volatile int *)8 = 0;
    if (name && id_equal(name, "overflows"))
        descend(&start);
    return word_mode;
}

static void start_unit(void *, void *)
{
    targetm.vectorize.preferred_simd_mode = preferred_mode;
}

static void finish_unit(void *, void *)
{
    if (getenv("CRASH_IN_GCC"))
        *(volatile int *)8 = 0;
}

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *)
{
    register_callback(plugin->base_name, PLUGIN_START_UNIT, start_unit, nullptr);
    register_callback(plugin->base_name, PLUGIN_FINISH_UNIT, finish_unit, nullptr);
    return 0;
}
