/* What only a front end knows, and bears on whether it would accept a directive. Nothing here asks
   the C++ front end to resolve or instantiate anything, since that could change the object. */
#define WITH_CXX
#include "plugin/plugin.h"

namespace
{

facts::map real_constants;

enum special { CONSTRUCT, COPY, ASSIGN };

/* The first parameter, if all after it have defaults; void_type_node if all have. */
tree needed_parameter(tree method)
{
    tree first = TREE_CHAIN(TYPE_ARG_TYPES(TREE_TYPE(method)));
    auto ends = [](tree list) {
        return !list || VOID_TYPE_P(TREE_VALUE(list)) || TREE_PURPOSE(list);
    };
    return ends(first) ? void_type_node : ends(TREE_CHAIN(first)) ? TREE_VALUE(first) : NULL_TREE;
}

bool is_own_class(tree parameter, tree type)
{
    return parameter &&
           TYPE_MAIN_VARIANT(TYPE_REF_P(parameter) ? TREE_TYPE(parameter) : parameter) == type;
}

bool allows(tree type, special wanted, bool as_base);

bool members_allow(tree type, special wanted)
{
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
        if (TREE_CODE(field) != FIELD_DECL || (wanted == CONSTRUCT && DECL_INITIAL(field)))
            continue;
        tree own = strip_array_types(TREE_TYPE(field));
        if ((wanted != COPY && (TYPE_READONLY(own) || TYPE_REF_P(own))) ||
            !allows(own, wanted, DECL_FIELD_IS_BASE(field)))
            return false;
    }
    return true;
}

/* Whether code outside the class may call that special member. */
bool allows(tree type, special wanted, bool as_base)
{
    type = TYPE_MAIN_VARIANT(strip_array_types(type));
    if (!CLASS_TYPE_P(type) || !COMPLETE_TYPE_P(type))
        return true;
    bool is_suppressed = false;
    for (tree member = TYPE_FIELDS(type); member; member = DECL_CHAIN(member)) {
        tree method = STRIP_TEMPLATE(member);
        if (TREE_CODE(method) != FUNCTION_DECL || DECL_ARTIFICIAL(method) ||
            TREE_CODE(TREE_TYPE(method)) != METHOD_TYPE)
            continue;
        bool constructs = DECL_CXX_CONSTRUCTOR_P(method);
        if (!constructs && !id_equal(DECL_NAME(method), "operator="))
            continue;
        tree parameter = needed_parameter(method);
        bool moves =
            is_own_class(parameter, type) && TYPE_REF_P(parameter) && TYPE_REF_IS_RVALUE(parameter);
        is_suppressed |= wanted == CONSTRUCT ? constructs : moves;
        if (wanted == CONSTRUCT
                ? constructs && parameter == void_type_node
                : constructs == (wanted == COPY) && !moves && is_own_class(parameter, type))
            return !DECL_DELETED_FN(method) && !TREE_PRIVATE(member) &&
                   (as_base || !TREE_PROTECTED(member)) &&
                   (!DECL_DEFAULTED_FN(method) || members_allow(type, wanted));
    }
    return !is_suppressed && members_allow(type, wanted);
}

const char *macro_definition(const char *name)
{
    cpp_hashnode *node = cpp_lookup(parse_in, (const unsigned char *)name, strlen(name));
    if (!cpp_user_macro_p(node))
        return nullptr;
    const char *text = (const char *)cpp_macro_definition(parse_in, node);
    return text ? facts::arena_copy(unit_facts.arena, text) : nullptr;
}

/* GCC folds a comparison of an integer with one of these, and no trace of it is left. */
void note_declaration(void *data, void *)
{
    tree declared = static_cast<tree>(data);
    if (declared && VAR_P(declared) && DECL_NAME(declared) && TREE_TYPE(declared) &&
        SCALAR_FLOAT_TYPE_P(TREE_TYPE(declared)) &&
        (TREE_READONLY(declared) || TYPE_READONLY(TREE_TYPE(declared))))
        *facts::map_at_text(unit_facts.arena, &real_constants,
                            IDENTIFIER_POINTER(DECL_NAME(declared))) = &real_constants;
}

} // namespace

void describe_copying(facts::variable *variable, tree declaration)
{
    tree type = TREE_TYPE(declaration);
    if (!lang_GNU_CXX() || variable->artificial || DECL_IN_SYSTEM_HEADER(declaration))
        return;
    type = TYPE_REF_P(type) ? TREE_TYPE(type) : type;
    variable->lacks_default = !allows(type, CONSTRUCT, false);
    variable->lacks_copy = !allows(type, COPY, false);
    variable->lacks_assignment = !allows(type, ASSIGN, false);
    variable->is_binding =
        VAR_P(declaration) && DECL_LANG_SPECIFIC(declaration) && DECL_DECOMPOSITION_P(declaration);
}

void describe_restrictions(facts::function *function, tree declaration)
{
    tree attributes = DECL_ATTRIBUTES(declaration);
    function->is_acc_routine = lookup_attribute("oacc function", attributes);
    function->is_declare_target = lookup_attribute("omp declare target", attributes);
    if (!lang_GNU_CXX() || !DECL_LANG_SPECIFIC(declaration))
        return;
    function->is_coroutine = DECL_COROUTINE_P(declaration);
    /* A lambda is constexpr unasked, for as long as its body allows. */
    function->is_constexpr = !function->is_lambda && DECL_DECLARED_CONSTEXPR_P(declaration);
}

facts::dialect front_end_dialect()
{
    facts::dialect dialect = {};
    if (!&gfc_current_form)
        return dialect;
    dialect.fortran = true;
    dialect.fixed_form = gfc_current_form == FORTRAN_FIXED_FORM;
    dialect.ignores_cr = !gfc_cpp_enabled();
    dialect.conditional = flag_openmp || flag_openacc;
    dialect.line_length = dialect.fixed_form ? flag_fixed_line_length : flag_free_line_length;
    return dialect;
}

void watch_front_end(const char *plugin_name)
{
    if (!&parse_in)
        return;
    unit_facts.macro_definition = macro_definition;
    unit_facts.real_constants = &real_constants;
    register_callback(plugin_name, PLUGIN_FINISH_DECL, note_declaration, nullptr);
}
