/* What a unit defines outside its functions, and other units may use: variables, the addresses in
   their initializers, and further names for functions. */
#include "plugin/plugin.h"

namespace
{

tree note_address(tree *part, int *walk_further, void *holder)
{
    auto *variable = static_cast<facts::variable *>(holder);
    if (TREE_CODE(*part) == FUNCTION_DECL)
        append(unit_facts.initial_pointers,
               facts::initial_pointer{variable, nullptr, function_of(*part)});
    else if (VAR_P(*part) && is_global_var(*part))
        append(unit_facts.initial_pointers,
               facts::initial_pointer{variable, global_variable(*part), nullptr});
    *walk_further = !TYPE_P(*part);
    return NULL_TREE;
}

} // namespace

void gather_statics()
{
    for (varpool_node *variable = symtab->first_variable(); variable;
         variable = symtab->next_variable(variable)) {
        tree declaration = variable->decl;
        if (!variable->definition || variable->alias)
            continue;
        facts::variable *described = global_variable(declaration);
        if (TREE_PUBLIC(declaration) && !DECL_EXTERNAL(declaration))
            append(unit_facts.exported_variables, described->symbol);
        if (DECL_THREAD_LOCAL_P(declaration))
            append(unit_facts.thread_variables, described);
        if (DECL_INITIAL(declaration) != error_mark_node)
            walk_tree(&DECL_INITIAL(declaration), note_address, described, nullptr);
    }
    for (cgraph_node *node = symtab->first_defined_function(); node;
         node = symtab->next_defined_function(node))
        if (node->alias && TREE_PUBLIC(node->decl))
            append(unit_facts.aliases,
                   facts::function_alias{symbol_of(node->decl), function_of(node->decl)});
}
