/* Places, types, variables and functions as facts. They are keyed by GCC's unique numbers, never by
   pointers, since its collector may free a tree and use the address again. */
#include "plugin/plugin.h"

namespace
{

facts::map types, pointer_types, names, functions, globals, namesakes, by_symbol;

const char *copy(const std::string &text)
{
    return facts::arena_copy(unit_facts.arena, text.c_str());
}

const char *type_identifier(tree type)
{
    tree name = TYPE_NAME(type);
    if (name && TREE_CODE(name) == TYPE_DECL)
        name = DECL_NAME(name);
    return name ? IDENTIFIER_POINTER(name) : nullptr;
}

bool is_closure(tree context)
{
    const char *name = context && TYPE_P(context) ? type_identifier(context) : nullptr;
    return name && (strncmp(name, "._anon", 6) == 0 || strncmp(name, "__lambda", 8) == 0);
}

/* "std::mutex", without template arguments and without inline or unnamed namespaces. */
std::string scope_text(tree context)
{
    if (!context || (!TYPE_P(context) && TREE_CODE(context) != NAMESPACE_DECL))
        return "";
    std::string outer = scope_text(TYPE_P(context) ? TYPE_CONTEXT(context) : DECL_CONTEXT(context));
    const char *name = TYPE_P(context) ? type_identifier(TYPE_MAIN_VARIANT(context))
                       : DECL_NAME(context) && !DECL_LANG_FLAG_0(context) && lang_GNU_CXX()
                           ? IDENTIFIER_POINTER(DECL_NAME(context))
                           : nullptr;
    if (!name || strcmp(name, "::") == 0 || strcmp(name, "_GLOBAL__N_1") == 0 || *name == '.')
        return outer;
    return outer.empty() ? name : outer + "::" + name;
}

facts::type_kind kind_of(tree type)
{
    if (TREE_CODE(type) == BOOLEAN_TYPE)
        return facts::TYPE_BOOL;
    if (INTEGRAL_TYPE_P(type) || TREE_CODE(type) == OFFSET_TYPE)
        return TYPE_UNSIGNED(type) ? facts::TYPE_UNSIGNED : facts::TYPE_SIGNED;
    if (POINTER_TYPE_P(type) || TREE_CODE(type) == NULLPTR_TYPE)
        return facts::TYPE_POINTER;
    switch (TREE_CODE(type)) {
    case REAL_TYPE:
        return facts::TYPE_REAL;
    case COMPLEX_TYPE:
        return facts::TYPE_COMPLEX;
    case VECTOR_TYPE:
        return facts::TYPE_VECTOR;
    case ARRAY_TYPE:
        return facts::TYPE_ARRAY;
    default:
        return RECORD_OR_UNION_TYPE_P(type) ? facts::TYPE_RECORD : facts::TYPE_VOID;
    }
}

int64_t constant_or_zero(tree number)
{
    return number && tree_fits_shwi_p(number) ? tree_to_shwi(number) : 0;
}

const facts::shape *shape_of(tree type)
{
    const fortran_array_type *array = fortran_array_of(type);
    if (!array || array->rank < 1 || array->rank > 15)
        return nullptr;
    auto *shape = make_fact<facts::shape>();
    shape->rank = array->rank;
    shape->assumed_size = !array->upper_bounds[array->rank - 1];
    shape->offset = constant_or_zero(array->offset);
    for (int i = 0; i < array->rank; i++)
        shape->strides[i] = constant_or_zero(array->strides[i]);
    return shape;
}

/* An allocatable component looks like a pointer here. */
bool holds_pointer(tree type)
{
    type = strip_array_types(type);
    if (RECORD_OR_UNION_TYPE_P(type))
        for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
            if (TREE_CODE(field) == FIELD_DECL && holds_pointer(TREE_TYPE(field)))
                return true;
    return POINTER_TYPE_P(type);
}

bool copies_deeply(tree type)
{
    type = strip_array_types(type);
    if (!RECORD_OR_UNION_TYPE_P(type) || !COMPLETE_TYPE_P(type))
        return false;
    return lang_GNU_Fortran() ? holds_pointer(type)
                              : trivially_copyable_p && !trivially_copyable_p(type);
}

const char *type_name(tree type)
{
    if (TREE_CODE(type) == RECORD_TYPE && lang_GNU_CXX()) {
        std::string name = scope_text(type);
        if (!name.empty())
            return copy(name);
    }
    return facts::arena_copy(unit_facts.arena, type_identifier(type));
}

std::string function_name(tree declaration)
{
    std::string name = DECL_NAME(declaration) ? IDENTIFIER_POINTER(DECL_NAME(declaration)) : "";
    tree context = DECL_CONTEXT(declaration);
    const char *owner = context && TYPE_P(context) ? type_identifier(context) : nullptr;
    if (owner && DECL_CXX_CONSTRUCTOR_P(declaration))
        return owner;
    if (owner && DECL_CXX_DESTRUCTOR_P(declaration))
        return std::string("~") + owner;
    if (name.rfind("__conv_op", 0) == 0)
        return "operator";
    const std::string builtin = "__builtin_";
    return name.rfind(builtin, 0) == 0 ? name.substr(builtin.size()) : name;
}

/* From the attribute "fn spec", which has two characters for the result and for each argument. */
const char *argument_use(tree declaration)
{
    tree attribute = lookup_attribute("fn spec", TYPE_ATTRIBUTES(TREE_TYPE(declaration)));
    if (!attribute)
        return nullptr;
    std::string spec = TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(attribute))), use;
    for (size_t at = 2; at < spec.size(); at += 2)
        use += spec[at] == 'r' || spec[at] == 'R' ? 'r' : '.';
    return copy(use);
}

void name_function(facts::function *described, tree declaration)
{
    tree context = DECL_CONTEXT(declaration);
    std::string scope = scope_text(context), name = function_name(declaration);
    described->name = copy(name);
    described->scope = copy(scope);
    described->title = scope.empty() ? described->name : copy(scope + "::" + name);
    described->is_lambda = is_closure(context) && name == "operator()";
    if (tree host = described->is_lambda ? decl_function_context(declaration) : NULL_TREE)
        described->title = function_of(host)->title;
    if (context && TYPE_P(context))
        described->owner = type_of(context);
}

facts::function *describe_function(tree declaration)
{
    auto *described = make_fact<facts::function>();
    name_function(described, declaration);
    expanded_location where = expand_location(DECL_SOURCE_LOCATION(declaration));
    cgraph_node *node = cgraph_node::get(declaration);
    bool defined = node && node->definition;
    described->system =
        is_librarys(where) || !where.line || (!defined && fndecl_built_in_p(declaration));
    described->artificial = DECL_ARTIFICIAL(declaration) && !described->is_lambda;
    if (!described->system)
        described->place = place_of(DECL_SOURCE_LOCATION(declaration));
    else if (where.line && !fndecl_built_in_p(declaration))
        described->header = where.file;
    /* Mangling is slow, and naming a nested function would number it and so change the object. */
    if (DECL_ASSEMBLER_NAME_SET_P(declaration) ||
        (TREE_PUBLIC(declaration) && !DECL_ABSTRACT_P(declaration) &&
         !(described->system && defined)))
        described->symbol = symbol_of(declaration);
    else if (!described->system)
        described->symbol = described->title;
    described->result = type_of(TREE_TYPE(TREE_TYPE(declaration)));
    described->argument_use = argument_use(declaration);
    describe_restrictions(described, declaration);
    described->external = TREE_PUBLIC(declaration);
    described->is_const = TREE_READONLY(declaration);
    described->is_pure = DECL_PURE_P(declaration);
    described->is_noreturn = TREE_THIS_VOLATILE(declaration);
    described->is_allocator = DECL_IS_MALLOC(declaration);
    described->has_simd_clone = lookup_attribute("omp declare simd", DECL_ATTRIBUTES(declaration));
    described->is_repeatable =
        DECL_COMDAT(declaration) || DECL_ONE_ONLY(declaration) || DECL_EXTERNAL(declaration);
    described->replaceable = lookup_attribute("weak", DECL_ATTRIBUTES(declaration));
    return described;
}

tree note_target(tree *part, int *, void *holder)
{
    if (VAR_P(*part) && DECL_NAME(*part))
        append(static_cast<facts::variable *>(holder)->targets, name_of(*part));
    return NULL_TREE;
}

void note_numbers(facts::variable *variable, tree initial)
{
    const int most = 256;
    if (TREE_CODE(initial) != CONSTRUCTOR || TREE_CODE(TREE_TYPE(initial)) != ARRAY_TYPE)
        return;
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS(initial) && i < most; i++) {
        tree number = CONSTRUCTOR_ELT(initial, i)->value;
        if (!tree_fits_shwi_p(number))
            return;
        append(variable->numbers, static_cast<int64_t>(tree_to_shwi(number)));
    }
}

/* A complete constructor or destructor is often only another name for the base one. */
tree behind_aliases(tree declaration)
{
    cgraph_node *node = cgraph_node::get(declaration);
    if (!node || !node->alias)
        return declaration;
    if (node->analyzed)
        return node->ultimate_alias_target()->decl;
    tree target = node->alias_target;
    return target && TREE_CODE(target) == FUNCTION_DECL ? target : declaration;
}

/* The symbol behind any aliases. The compiler's own variables have none until they are written. */
const char *storage_name(tree declaration)
{
    varpool_node *node = varpool_node::get(declaration);
    if (node && node->alias && node->analyzed)
        declaration = node->ultimate_alias_target()->decl;
    else if (node && node->alias && node->alias_target && DECL_P(node->alias_target))
        return storage_name(node->alias_target);
    else if (tree alias = lookup_attribute("alias", DECL_ATTRIBUTES(declaration)))
        return TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(alias)));
    bool is_named = TREE_PUBLIC(declaration) || DECL_ASSEMBLER_NAME_SET_P(declaration);
    return is_named ? symbol_of(declaration) : copy("." + std::to_string(DECL_UID(declaration)));
}

} // namespace

/* pkg-config names an installed library's folder with a plain -I, so GCC takes its headers for the
   user's. But the user cannot follow advice there. */
bool is_librarys(const expanded_location &where)
{
    for (const char *folder : {"/usr/include/", "/usr/local/include/"})
        if (where.file && strncmp(where.file, folder, strlen(folder)) == 0)
            return strcmp(where.file, main_input_filename) != 0 || where.sysp;
    return where.sysp;
}

const char *symbol_of(tree declaration)
{
    const char *symbol = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(declaration));
    return copy(symbol + (*symbol == '*'));
}

facts::place place_of(location_t location)
{
    static location_t last_location;
    static facts::place last_place;
    static const char *last_file, *last_name;
    location = get_pure_location(location);
    if (location <= BUILTINS_LOCATION)
        return {};
    if (location != last_location) {
        expanded_location where = expand_location(location);
        last_location = location;
        if (where.file != last_file)
            last_name = recorded_path(last_file = where.file);
        last_place = {last_name, where.line, where.column,
                      from_macro_expansion_at(location) ? location : 0};
    }
    return last_place;
}

const facts::type *type_of(tree type)
{
    return remember<const facts::type>(types, TYPE_UID(type), [type] {
        auto *described = make_fact<facts::type>();
        described->kind = kind_of(type);
        described->size = constant_or_zero(TYPE_SIZE_UNIT(type));
        described->align = TYPE_ALIGN_UNIT(type);
        described->name = type_name(type);
        described->shape = shape_of(type);
        described->is_enum = TREE_CODE(type) == ENUMERAL_TYPE;
        described->is_restrict = TYPE_RESTRICT(type);
        described->is_reference = TREE_CODE(type) == REFERENCE_TYPE;
        described->is_const = TYPE_READONLY(type);
        described->copies_deeply = copies_deeply(type);
        described->needs_constructing = TYPE_NEEDS_CONSTRUCTING(strip_array_types(type));
        if (POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE)
            described->target = type_of(TREE_TYPE(type));
        else if (described->kind == facts::TYPE_POINTER)
            described->target = type_of(void_type_node);
        return described;
    });
}

const facts::type *pointer_to(const facts::type *target)
{
    return remember<const facts::type>(pointer_types, uintptr_t(target), [target] {
        auto *pointer = make_fact<facts::type>();
        pointer->kind = facts::TYPE_POINTER;
        pointer->size = pointer->align = tree_to_shwi(TYPE_SIZE_UNIT(ptr_type_node));
        pointer->target = target;
        return pointer;
    });
}

const char *name_of(tree declaration)
{
    if (!DECL_NAME(declaration))
        return nullptr;
    return remember<const char>(names, DECL_UID(declaration), [declaration] {
        return facts::arena_copy(unit_facts.arena, IDENTIFIER_POINTER(DECL_NAME(declaration)));
    });
}

facts::variable *describe_variable(tree declaration)
{
    auto *variable = make_fact<facts::variable>();
    variable->name = name_of(declaration);
    variable->type = type_of(TREE_TYPE(declaration));
    if (variable->name)
        variable->place = place_of(DECL_SOURCE_LOCATION(declaration));
    variable->align = DECL_ALIGN_UNIT(declaration);
    variable->is_parameter = TREE_CODE(declaration) == PARM_DECL;
    /* GCC counts `this` and an assumed-shape argument as its own, but the user writes them. */
    variable->artificial =
        !variable->name || strchr(variable->name, '.') ||
        (DECL_ARTIFICIAL(declaration) && !(variable->is_parameter && *variable->name != '_'));
    if (lang_GNU_Fortran() && variable->name && strncmp(variable->name, "__result_", 9) == 0) {
        variable->name += 9;
        variable->artificial = false;
    }
    /* The user knows a common block only by its members. */
    variable->artificial |= lang_GNU_Fortran() && VAR_P(declaration) && DECL_COMMON(declaration) &&
                            RECORD_OR_UNION_TYPE_P(TREE_TYPE(declaration));
    describe_copying(variable, declaration);
    variable->is_volatile = TREE_THIS_VOLATILE(declaration);
    variable->address_taken = TREE_ADDRESSABLE(declaration);
    variable->defined = !DECL_EXTERNAL(declaration);
    if (VAR_P(declaration) && is_global_var(declaration)) {
        bool per_thread = DECL_THREAD_LOCAL_P(declaration) || DECL_HARD_REGISTER(declaration);
        variable->storage = per_thread                 ? facts::STORAGE_THREAD
                            : TREE_PUBLIC(declaration) ? facts::STORAGE_GLOBAL
                                                       : facts::STORAGE_STATIC;
        variable->read_only = TREE_READONLY(declaration);
        variable->initialized = DECL_INITIAL(declaration);
        if (tree host = lang_GNU_Fortran() ? decl_function_context(declaration) : NULL_TREE)
            variable->host = function_of(host);
        walk_tree(&DECL_INITIAL(declaration), note_target, variable, nullptr);
        if (DECL_INITIAL(declaration))
            note_numbers(variable, DECL_INITIAL(declaration));
        /* Naming a function's static variable would number it, and so change the object. */
        variable->symbol = TREE_PUBLIC(declaration) ? symbol_of(declaration) : variable->name;
    }
    return variable;
}

facts::variable *global_variable(tree declaration)
{
    return remember<facts::variable>(globals, DECL_UID(declaration), [declaration] {
        facts::variable *variable = describe_variable(declaration);
        if (!TREE_PUBLIC(declaration)) {
            void **count = facts::map_at_text(unit_facts.arena, &namesakes,
                                              variable->symbol ? variable->symbol : "");
            variable->number = intptr_t(*count);
            *count = reinterpret_cast<void *>(intptr_t(variable->number) + 1);
            if (decl_function_context(declaration))
                return variable;
        }
        void **slot = facts::map_at_text(unit_facts.arena, &by_symbol, storage_name(declaration));
        auto *first = static_cast<facts::variable *>(*slot ? *slot : *slot = variable);
        first->has_aliases |=
            variable->name && first->name && strcmp(variable->name, first->name) != 0;
        first->address_taken |= variable->address_taken;
        first->read_only &= variable->read_only;
        return first;
    });
}

facts::function *function_of(tree declaration)
{
    declaration = behind_aliases(declaration);
    return remember<facts::function>(functions, DECL_UID(declaration),
                                     [declaration] { return describe_function(declaration); });
}

facts::flags current_flags()
{
    facts::flags flags = {};
    flags.level = optimize;
    flags.for_size = optimize_size;
    flags.for_debug = optimize_debug;
    flags.vectorize = flag_tree_loop_vectorize && optimize && !optimize_size && !optimize_debug;
    flags.vectorize_refused = !flag_tree_loop_vectorize && vectorizer_was_chosen();
    flags.versions_strides = flag_version_loops_for_strides;
    flags.cost_model = flag_vect_cost_model == VECT_COST_MODEL_VERY_CHEAP ? facts::COST_VERY_CHEAP
                       : flag_vect_cost_model == VECT_COST_MODEL_CHEAP    ? facts::COST_CHEAP
                                                                          : facts::COST_DYNAMIC;
    flags.trapping_math = flag_trapping_math;
    flags.errno_math = flag_errno_math;
    flags.associative_math = flag_associative_math;
    flags.finite_math = flag_finite_math_only;
    flags.wraps = flag_wrapv;
    flags.traps_overflow = flag_trapv || (flag_sanitize & SANITIZE_SI_OVERFLOW);
    flags.has_popcount =
        direct_internal_fn_supported_p(IFN_POPCOUNT, long_unsigned_type_node, OPTIMIZE_FOR_SPEED);
    flags.has_fma = direct_internal_fn_supported_p(IFN_FMA, double_type_node, OPTIMIZE_FOR_SPEED);
    flags.contracts = flag_fp_contract_mode != FP_CONTRACT_OFF;
    machine_mode mode = targetm.vectorize.preferred_simd_mode(SFmode);
    flags.vector_bytes = VECTOR_MODE_P(mode) ? constant_lower_bound(GET_MODE_SIZE(mode)) : 0;
    return flags;
}
