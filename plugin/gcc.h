/* Every GCC header that the plugin uses, and the differences between GCC 11 and 16. */
#ifndef PARADVISE_GCC_H
#define PARADVISE_GCC_H

/* GCC's headers poison names that these use, so they come first. */
#include <algorithm>
#include <csetjmp>
#include <functional>
#include <initializer_list>
#include <limits.h>
#include <map>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <string>
#include <vector>

/* GCC has its own `function`, `loop` and `block`. */
namespace facts
{
extern "C" {
#include "analysis/source/locate.h"
#include "analysis/source/source.h"
#include "analysis/source/suppression.h"
#include "base/map.h"
#include "rules/driver/analyse.h"
}
} // namespace facts

/* These depend on their order. */
// clang-format off
#include "gcc-plugin.h"
#include "bversion.h"
#include "backend.h"
#include "target.h"
#include "tree.h"
#ifdef WITH_CXX /* only its macros can be used, as no other compiler has its functions */
#include "cp/cp-tree.h"
#endif
#include "gimple.h"
#include "internal-fn.h"
#include "gimple-iterator.h"
#include "tree-pass.h"
#include "context.h"
#include "stringpool.h"
#include "attribs.h"
#include "cgraph.h"
#include "cfgloop.h"
#include "diagnostic.h"
#include "fold-const.h"
#include "gomp-constants.h"
#include "langhooks.h"
#include "opts.h"
#include "output.h"
#include "toplev.h"
#include "cpplib.h"
#ifdef WITH_SSA /* for the files that change a function */
#include "ssa.h"
#include "gimplify.h"
#include "gimplify-me.h"
#include "tree-cfg.h"
#include "tree-chrec.h"
#include "tree-into-ssa.h"
#include "tree-scalar-evolution.h"
#include "tree-ssa-loop.h"
#include "tree-ssa-loop-niter.h"
#include "cfgexpand.h"
#include "varasm.h"
#include "fnmatch.h"
#endif
// clang-format on

inline bool werror_is_on()
{
#if BUILDING_GCC_MAJOR >= 14
    return global_dc->warning_as_error_requested_p();
#else
    return global_dc->warning_as_error_requested;
#endif
}

inline void set_werror(bool on)
{
#if BUILDING_GCC_MAJOR >= 14
    global_dc->set_warning_as_error_requested(on);
#else
    global_dc->warning_as_error_requested = on;
#endif
}

/* GCC 16 keeps this hook private and has no way to read it. The arguments of an explicit
   instantiation, which guard.cc makes, may name private members. */
using diagnostic_state = std::remove_pointer_t<decltype(global_dc)>;
using internal_error_callback = void (*)(diagnostic_state *, const char *, va_list *);
internal_error_callback &internal_error_hook();
template <internal_error_callback diagnostic_state::*member> struct hook_opener {
    friend internal_error_callback &internal_error_hook()
    {
        return global_dc->*member;
    }
};
#if BUILDING_GCC_MAJOR >= 14
#define INTERNAL_ERROR_MEMBER m_internal_error
#else
#define INTERNAL_ERROR_MEMBER internal_error
#endif

/* Whether the command line turns the loop vectorizer on or off by name. */
inline bool vectorizer_was_chosen()
{
#if BUILDING_GCC_MAJOR >= 12
    bool as_a_whole = global_options_set.x_flag_tree_vectorize;
#else
    bool as_a_whole = std::any_of(
        save_decoded_options, save_decoded_options + save_decoded_options_count,
        [](const cl_decoded_option &option) { return option.opt_index == OPT_ftree_vectorize; });
#endif
    return as_a_whole || global_options_set.x_flag_tree_loop_vectorize;
}

inline void never_warn_about(tree variable)
{
#if BUILDING_GCC_MAJOR >= 12
    suppress_warning(variable);
#else
    TREE_NO_WARNING(variable) = 1;
#endif
}

/* The start of gfortran's lang_type (fortran/trans.h), which the plugin headers leave out. */
struct fortran_array_type {
    int rank, corank, kind;
    tree lower_bounds[15], upper_bounds[15], strides[15];
    tree size, offset;
};

inline const fortran_array_type *fortran_array_of(tree type)
{
    if (TREE_CODE(type) != ARRAY_TYPE || !TYPE_LANG_FLAG_2(type) || !lang_GNU_Fortran())
        return nullptr;
    return reinterpret_cast<const fortran_array_type *>(TYPE_LANG_SPECIFIC(type));
}

/* One back end serves cc1, cc1plus, f951 and lto1, so what only some of them have is weak. */
extern cpp_reader *parse_in __attribute__((weak));
enum { FORTRAN_FIXED_FORM = 1 };
extern int gfc_current_form __attribute__((weak));
extern bool gfc_cpp_enabled() __attribute__((weak));
extern const char *pch_file __attribute__((weak));
extern bool trivially_copyable_p(const_tree type) __attribute__((weak));
extern void (*lang_post_pch_load)() __attribute__((weak));
extern int gfc_cpp_handle_option(size_t option, const char *argument, int value)
    __attribute__((weak));

#endif
