// Stands in for rules.so. It crashes on the body of any function whose name begins with "bad", and
// otherwise hands over to the real one, at the path REAL_RULES.
#include "rules/driver/analyse.h"

#include <dlfcn.h>
#include <string.h>

void paradvise_analyse(const struct analysis_request *request, struct analysis_result *result)
{
    list_each (function, request->unit->functions)
        if ((*function)->blocks.count && strncmp((*function)->name, "bad", 3) == 0)
            __builtin_trap();
    ((analyse_function *)dlsym(dlopen(REAL_RULES, RTLD_LAZY | RTLD_DEEPBIND), ANALYSE_SYMBOL))(request, result);
}
