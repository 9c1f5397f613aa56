/* Values and memory. Every reference becomes an address and a load or store, and small aggregates
   are copied member by member, so that body.h can later keep their members in SSA values. */
#include "plugin/translator.h"

namespace
{

const int most_members = 8;

/* The field itself, or the whole word that a bit-field is read and written through. */
tree storage_of(tree field)
{
    return DECL_BIT_FIELD_TYPE(field) && DECL_BIT_FIELD_REPRESENTATIVE(field)
               ? DECL_BIT_FIELD_REPRESENTATIVE(field)
               : field;
}

bool is_bit_field(tree reference)
{
    return TREE_CODE(reference) == COMPONENT_REF &&
           storage_of(TREE_OPERAND(reference, 1)) != TREE_OPERAND(reference, 1);
}

bool has_fixed_offset(tree field)
{
    return DECL_FIELD_OFFSET(field) && tree_fits_shwi_p(DECL_FIELD_OFFSET(field));
}

bool may_alias_any_type(tree reference)
{
    for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
        if (TREE_CODE(reference) == VIEW_CONVERT_EXPR ||
            TREE_CODE(TREE_TYPE(TREE_OPERAND(reference, 0))) == UNION_TYPE)
            return true;
    return TREE_CODE(reference) == MEM_REF &&
           TYPE_REF_CAN_ALIAS_ALL(TREE_TYPE(TREE_OPERAND(reference, 1)));
}

/* Counts the scalar members. More than `most_members` stands for any that cannot be split. */
int count_members(tree type)
{
    if (!AGGREGATE_TYPE_P(type))
        return 1;
    if (TREE_CODE(type) != RECORD_TYPE || !COMPLETE_TYPE_P(type))
        return most_members + 1;
    int count = 0;
    for (tree field = TYPE_FIELDS(type); field && count <= most_members; field = DECL_CHAIN(field))
        if (TREE_CODE(field) == FIELD_DECL)
            count += DECL_BIT_FIELD_TYPE(field) || !has_fixed_offset(field)
                         ? most_members + 1
                         : count_members(TREE_TYPE(field));
    return count;
}

/* The last array of a struct is often longer than declared; a std::array never is. */
bool may_run_past_its_end(tree array)
{
    if (TREE_CODE(array) != COMPONENT_REF)
        return false;
    tree field = TREE_OPERAND(array, 1);
    for (tree next = DECL_CHAIN(field); next; next = DECL_CHAIN(next))
        if (TREE_CODE(next) == FIELD_DECL)
            return false;
    return !DECL_NAME(field) || !id_equal(DECL_NAME(field), "_M_elems");
}

} // namespace

facts::op translator::op_for(tree_code code)
{
    static const struct {
        tree_code code;
        facts::op meaning;
    } table[] = {{PLUS_EXPR, facts::OP_ADD},
                 {POINTER_PLUS_EXPR, facts::OP_ADD},
                 {MINUS_EXPR, facts::OP_SUB},
                 {MULT_EXPR, facts::OP_MUL},
                 {NOP_EXPR, facts::OP_CONVERT},
                 {NE_EXPR, facts::OP_NE},
                 {EQ_EXPR, facts::OP_EQ},
                 {LT_EXPR, facts::OP_LT},
                 {LE_EXPR, facts::OP_LE},
                 {GT_EXPR, facts::OP_GT},
                 {GE_EXPR, facts::OP_GE},
                 {CONVERT_EXPR, facts::OP_CONVERT},
                 {FLOAT_EXPR, facts::OP_CONVERT},
                 {FIX_TRUNC_EXPR, facts::OP_CONVERT},
                 {POINTER_DIFF_EXPR, facts::OP_SUB},
                 {TRUNC_DIV_EXPR, facts::OP_DIV},
                 {EXACT_DIV_EXPR, facts::OP_DIV},
                 {RDIV_EXPR, facts::OP_DIV},
                 {TRUNC_MOD_EXPR, facts::OP_MOD},
                 {MIN_EXPR, facts::OP_MIN},
                 {MAX_EXPR, facts::OP_MAX},
                 {BIT_AND_EXPR, facts::OP_AND},
                 {BIT_IOR_EXPR, facts::OP_OR},
                 {BIT_XOR_EXPR, facts::OP_XOR},
                 {LSHIFT_EXPR, facts::OP_SHL},
                 {RSHIFT_EXPR, facts::OP_SHR},
                 {NEGATE_EXPR, facts::OP_NEG},
                 {BIT_NOT_EXPR, facts::OP_NOT},
                 {TRUTH_NOT_EXPR, facts::OP_NOT},
                 {ABS_EXPR, facts::OP_ABS},
                 {COND_EXPR, facts::OP_SELECT},
                 {PAREN_EXPR, facts::OP_CONVERT}};
    for (const auto &entry : table)
        if (entry.code == code)
            return entry.meaning;
    return facts::OP_OPAQUE;
}

facts::value *translator::emit(facts::op op, const facts::type *type, operand_span operands)
{
    if (!current)
        enter(new_block());
    value *made = facts::value_add(unit_facts.arena, current, op, type, operands.count);
    std::copy_n(operands.first, operands.count, made->operands);
    made->place = place;
    return made;
}

facts::value *translator::opaque(const char *name, tree type, operand_span operands)
{
    value *made = emit(facts::OP_OPAQUE, type_of(type), operands);
    made->name = name;
    return made;
}

facts::value *translator::size_constant(int64_t number)
{
    return facts::value_constant(unit_facts.arena, type_of(ssizetype), number);
}

facts::value *translator::address_of(facts::variable *variable)
{
    if (variable->storage == facts::STORAGE_LOCAL)
        append(result->locals, variable);
    value *home = facts::value_add(unit_facts.arena, nullptr, facts::OP_ADDRESS,
                                   pointer_to(variable->type), 0);
    home->variable = variable;
    return home;
}

facts::value *translator::temporary(tree type)
{
    auto *variable = make_fact<facts::variable>();
    variable->type = type_of(type);
    variable->artificial = true;
    variable->scope = current;
    return address_of(variable);
}

facts::value *translator::variable_address(tree declaration)
{
    if (void *known = facts::map_get(&addresses, DECL_UID(declaration)))
        return static_cast<value *>(known);
    facts::variable *variable = VAR_P(declaration) && is_global_var(declaration)
                                    ? global_variable(declaration)
                                    : describe_variable(declaration);
    if (variable->is_parameter)
        variable->scope = result->blocks.items[0];
    value *home = address_of(variable);
    *facts::map_at(scratch, &addresses, DECL_UID(declaration)) = home;
    return home;
}

facts::value *translator::member(value *base, tree field)
{
    tree word = storage_of(field);
    const facts::type *pointer = pointer_to(type_of(TREE_TYPE(word)));
    if (!has_fixed_offset(word))
        return emit(facts::OP_ADD, pointer, {base, emit(facts::OP_ASM, type_of(sizetype), {})});
    value *inside = emit(facts::OP_FIELD, pointer, {base});
    inside->number = int_byte_position(word);
    inside->name = name_of(field);
    return inside;
}

facts::value *translator::element(tree reference)
{
    tree array = TREE_OPERAND(reference, 0), type = TREE_TYPE(TREE_TYPE(array));
    tree domain = TYPE_DOMAIN(TREE_TYPE(array));
    value *base = address(array), *index = evaluate(TREE_OPERAND(reference, 1));
    tree first = TREE_OPERAND(reference, 2) ? TREE_OPERAND(reference, 2)
                 : domain                   ? TYPE_MIN_VALUE(domain)
                                            : NULL_TREE;
    if (first && !integer_zerop(first))
        index = emit(facts::OP_SUB, index->type, {index, evaluate(first)});
    value *size =
        TREE_OPERAND(reference, 3)
            ? emit(facts::OP_MUL, type_of(sizetype),
                   {evaluate(TREE_OPERAND(reference, 3)), size_constant(TYPE_ALIGN_UNIT(type))})
            : size_constant(type_of(type)->size);

    /* Old Fortran declares an array of any length as a(1), so there a length proves nothing. */
    tree last = domain && !lang_GNU_Fortran() && !may_run_past_its_end(array)
                    ? TYPE_MAX_VALUE(domain)
                    : NULL_TREE;
    const facts::type *pointer = pointer_to(type_of(TREE_TYPE(reference)));
    value *length = nullptr;
    if (last && tree_fits_shwi_p(last))
        length = size_constant(tree_to_shwi(last) + 1);
    else if (last && VAR_P(last) && DECL_CONTEXT(last) == subject->decl)
        length = emit(facts::OP_ADD, type_of(ssizetype), {evaluate(last), size_constant(1)});
    value *found = length ? emit(facts::OP_ELEMENT, pointer, {base, index, size, length})
                          : emit(facts::OP_ELEMENT, pointer, {base, index, size});
    found->array = type_of(TREE_TYPE(array));
    return found;
}

/* A scalar constant gets a home of its own, so that an inlined callee's load finds its value. */
facts::value *translator::constant_address(tree constant)
{
    tree content = TREE_CODE(constant) == CONST_DECL ? DECL_INITIAL(constant) : constant;
    if (content && is_gimple_reg_type(TREE_TYPE(content)) && !DECL_P(content)) {
        value *home = temporary(TREE_TYPE(constant));
        emit(facts::OP_STORE, home->variable->type, {home, evaluate(content)});
        return home;
    }
    auto *variable = make_fact<facts::variable>();
    variable->type = type_of(TREE_TYPE(constant));
    variable->storage = facts::STORAGE_STATIC;
    variable->artificial = variable->read_only = true;
    if (TREE_CODE(constant) == STRING_CST)
        variable->text = facts::arena_copy_n(unit_facts.arena, TREE_STRING_POINTER(constant),
                                             TREE_STRING_LENGTH(constant));
    return address_of(variable);
}

facts::value *translator::address(tree reference)
{
    auto offset_by = [&](value *base, int64_t bytes) {
        return bytes ? emit(facts::OP_ADD, base->type, {base, size_constant(bytes)}) : base;
    };
    switch (TREE_CODE(reference)) {
    case RESULT_DECL:
        return result_address ? result_address : variable_address(reference);
    case VAR_DECL:
    case PARM_DECL:
        return DECL_HAS_VALUE_EXPR_P(reference) &&
                       !(VAR_P(reference) && DECL_THREAD_LOCAL_P(reference))
                   ? address(DECL_VALUE_EXPR(reference))
                   : variable_address(reference);
    case FUNCTION_DECL: {
        value *code = facts::value_add(unit_facts.arena, nullptr, facts::OP_FUNCTION,
                                       pointer_to(type_of(void_type_node)), 0);
        code->function = function_of(reference);
        code->function->address_taken = true;
        return code;
    }
    case COMPONENT_REF:
        if (void *local = facts::map_get(&frame_locals, DECL_UID(TREE_OPERAND(reference, 1))))
            return static_cast<value *>(local);
        return member(address(TREE_OPERAND(reference, 0)), TREE_OPERAND(reference, 1));
    case ARRAY_REF:
    case ARRAY_RANGE_REF:
        return element(reference);
    case MEM_REF:
        return offset_by(evaluate(TREE_OPERAND(reference, 0)),
                         int_cst_value(TREE_OPERAND(reference, 1)));
    case INDIRECT_REF:
        return evaluate(TREE_OPERAND(reference, 0));
    case IMAGPART_EXPR:
        return offset_by(address(TREE_OPERAND(reference, 0)), type_of(TREE_TYPE(reference))->size);
    case BIT_FIELD_REF:
        return offset_by(address(TREE_OPERAND(reference, 0)),
                         int_cst_value(TREE_OPERAND(reference, 2)) / BITS_PER_UNIT);
    case REALPART_EXPR:
    case VIEW_CONVERT_EXPR:
    case WITH_SIZE_EXPR:
        return address(TREE_OPERAND(reference, 0));
    default:
        return constant_address(reference);
    }
}

facts::value *translator::access(facts::op op, tree reference, tree type, operand_span operands)
{
    value *made = emit(op, type_of(type), operands);
    made->is_volatile = TREE_THIS_VOLATILE(reference);
    made->any_type = may_alias_any_type(reference) || type != TREE_TYPE(reference);
    if (!result->system && EXPR_HAS_LOCATION(reference) && !lang_GNU_Fortran())
        made->place = place_of(EXPR_LOCATION(reference));
    return made;
}

facts::value *translator::load(tree reference)
{
    if (!is_bit_field(reference))
        return access(facts::OP_LOAD, reference, TREE_TYPE(reference), {address(reference)});
    tree field = TREE_OPERAND(reference, 1);
    value *word =
        access(facts::OP_LOAD, reference, TREE_TYPE(storage_of(field)), {address(reference)});
    value *bits = opaque("bit_field", TREE_TYPE(reference), {word});
    bits->number = DECL_UID(field);
    return bits;
}

void translator::store(tree reference, value *stored)
{
    if (TREE_CODE(reference) == SSA_NAME) {
        *facts::map_at(scratch, &temporaries, SSA_NAME_VERSION(reference)) = stored;
        return;
    }
    value *home = address(reference);
    tree type = TREE_TYPE(reference);
    if (is_bit_field(reference)) {
        type = TREE_TYPE(storage_of(TREE_OPERAND(reference, 1)));
        stored =
            opaque("bit_insert", type, {access(facts::OP_LOAD, reference, type, {home}), stored});
        stored->number = DECL_UID(TREE_OPERAND(reference, 1));
    }
    access(facts::OP_STORE, reference, type, {home, stored});
}

facts::value *translator::operation(tree_code code, tree type, tree first, tree second, tree third)
{
    facts::op op = op_for(code);
    const facts::type *described = type_of(type);
    value *made = third ? emit(op, described, {evaluate(first), evaluate(second), evaluate(third)})
                  : second ? emit(op, described, {evaluate(first), evaluate(second)})
                           : emit(op, described, {evaluate(first)});
    if (op == facts::OP_OPAQUE)
        made->name = get_tree_code_name(code);
    return made;
}

facts::value *translator::evaluate(tree expression)
{
    tree type = TREE_TYPE(expression);
    tree_code code = TREE_CODE(expression);
    switch (code) {
    case SSA_NAME:
        if (void *known = facts::map_get(&temporaries, SSA_NAME_VERSION(expression)))
            return static_cast<value *>(known);
        return facts::value_add(unit_facts.arena, nullptr, facts::OP_UNDEFINED, type_of(type), 0);
    case INTEGER_CST:
        return facts::value_constant(unit_facts.arena, type_of(type), TREE_INT_CST_LOW(expression));
    case REAL_CST: {
        long halves[2];
        real_to_target(halves, TREE_REAL_CST_PTR(expression), &ieee_double_format);
        return facts::value_constant(unit_facts.arena, type_of(type),
                                     uint64_t(halves[!FLOAT_WORDS_BIG_ENDIAN]) << 32 |
                                         uint32_t(halves[FLOAT_WORDS_BIG_ENDIAN]));
    }
    case ADDR_EXPR:
        return address(TREE_OPERAND(expression, 0));
    case OBJ_TYPE_REF:
    case WITH_SIZE_EXPR:
        return evaluate(TREE_OPERAND(expression, 0));
    case VAR_DECL:
        if (is_global_var(expression) && TREE_READONLY(expression) &&
            !TREE_THIS_VOLATILE(expression) && DECL_INITIAL(expression) &&
            TREE_CODE(DECL_INITIAL(expression)) == INTEGER_CST)
            return evaluate(DECL_INITIAL(expression));
        return load(expression);
    case REALPART_EXPR:
    case IMAGPART_EXPR:
    case VIEW_CONVERT_EXPR:
    case BIT_FIELD_REF: {
        tree whole = TREE_OPERAND(expression, 0);
        if (REFERENCE_CLASS_P(whole) || !is_gimple_reg_type(TREE_TYPE(whole)))
            return load(expression);
        value *part = opaque(get_tree_code_name(code), type, {evaluate(whole)});
        part->number = code == BIT_FIELD_REF ? int_cst_value(TREE_OPERAND(expression, 2)) : 0;
        return part;
    }
    case CONSTRUCTOR: {
        std::vector<value *> parts;
        for (unsigned i = 0; i < CONSTRUCTOR_NELTS(expression); i++)
            parts.push_back(evaluate(CONSTRUCTOR_ELT(expression, i)->value));
        return opaque("vector", type, parts);
    }
    default:
        break;
    }
    if (DECL_P(expression) || REFERENCE_CLASS_P(expression))
        return load(expression);
    if (CONSTANT_CLASS_P(expression)) {
        value *constant = opaque("constant", type, {});
        constant->number = trail.size();
        return constant;
    }
    if (UNARY_CLASS_P(expression) || BINARY_CLASS_P(expression) || COMPARISON_CLASS_P(expression))
        return operation(code, type, TREE_OPERAND(expression, 0),
                         UNARY_CLASS_P(expression) ? NULL_TREE : TREE_OPERAND(expression, 1),
                         NULL_TREE);
    return emit(facts::OP_ASM, type_of(type), {});
}

/* Clears the aggregate if `from` is null. */
void translator::copy_aggregate(value *to, value *from, tree type)
{
    const facts::type *described = type_of(type);
    if (!AGGREGATE_TYPE_P(type)) {
        value *content = from ? emit(facts::OP_LOAD, described, {from})
                              : facts::value_constant(unit_facts.arena, described, 0);
        emit(facts::OP_STORE, described, {to, content});
    } else if (count_members(type) <= most_members) {
        for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
            if (TREE_CODE(field) == FIELD_DECL && count_members(TREE_TYPE(field)))
                copy_aggregate(member(to, field), from ? member(from, field) : nullptr,
                               TREE_TYPE(field));
    } else {
        value *whole = from ? emit(facts::OP_COPY, described, {to, from})
                            : emit(facts::OP_CLEAR, described, {to});
        whole->number = described->size;
    }
}

void translator::assignment(gimple *item)
{
    tree target = gimple_assign_lhs(item), source = gimple_assign_rhs1(item);
    tree type = TREE_TYPE(target);
    if (AGGREGATE_TYPE_P(type))
        copy_aggregate(address(target),
                       TREE_CODE(source) == CONSTRUCTOR ? nullptr : address(source), type);
    else if (gimple_assign_single_p(item))
        store(target, evaluate(source));
    else
        store(target, operation(gimple_assign_rhs_code(item), type, source,
                                gimple_assign_rhs2(item), gimple_assign_rhs3(item)));
}

/* Handles the calls that are only hints to the compiler, or operations in disguise. */
bool translator::intrinsic(gcall *call)
{
    tree target = gimple_call_lhs(call);
    switch (gimple_call_combined_fn(call)) {
    case CFN_BUILTIN_EXPECT:
    case CFN_ANNOTATE:
    case CFN_LAUNDER:
    case CFN_BUILT_IN_EXPECT:
    case CFN_BUILT_IN_EXPECT_WITH_PROBABILITY:
    case CFN_BUILT_IN_ASSUME_ALIGNED:
        if (target)
            store(target, evaluate(gimple_call_arg(call, 0)));
        return true;
    case CFN_BUILT_IN_CONSTANT_P:
    case CFN_BUILT_IN_STACK_SAVE:
    case CFN_BUILT_IN_STACK_RESTORE:
    case CFN_BUILT_IN_PREFETCH:
        if (target)
            store(target, facts::value_constant(unit_facts.arena, type_of(TREE_TYPE(target)), 0));
        return true;
    default:
        break;
    }
    if (!gimple_call_internal_p(call))
        return false;
    if (target && !AGGREGATE_TYPE_P(TREE_TYPE(target))) {
        std::vector<value *> operands;
        for (unsigned i = 0; i < gimple_call_num_args(call); i++)
            operands.push_back(evaluate(gimple_call_arg(call, i)));
        value *answer =
            opaque(internal_fn_name(gimple_call_internal_fn(call)), TREE_TYPE(target), operands);
        if (!(gimple_call_flags(call) & ECF_CONST))
            answer->op = facts::OP_ASM;
        store(target, answer);
    } else if (gimple_call_internal_fn(call) == IFN_VA_ARG) {
        emit(facts::OP_ASM, type_of(void_type_node), {evaluate(gimple_call_arg(call, 0))});
    }
    return true;
}

void translator::call(gcall *call)
{
    if (intrinsic(call))
        return;
    std::vector<value *> operands;
    tree parameter = TYPE_ARG_TYPES(gimple_call_fntype(call));
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i), type = TREE_TYPE(argument);
        operands.push_back(AGGREGATE_TYPE_P(type) ? temporary(type) : evaluate(argument));
        if (AGGREGATE_TYPE_P(type))
            copy_aggregate(operands.back(), address(argument), type);
        /* Before GCC 16, C and C++ pass a bool, a char or a short as an int. */
        tree declared = parameter ? TREE_VALUE(parameter) : type;
        if (INTEGRAL_TYPE_P(type) && INTEGRAL_TYPE_P(declared) &&
            TYPE_PRECISION(declared) < TYPE_PRECISION(type))
            operands.back() = emit(facts::OP_CONVERT, type_of(declared), {operands.back()});
        parameter = parameter ? TREE_CHAIN(parameter) : NULL_TREE;
    }
    if (gimple_call_chain(call))
        operands.push_back(evaluate(gimple_call_chain(call)));
    tree target = gimple_call_lhs(call), callee = gimple_call_fndecl(call);
    tree type = target ? TREE_TYPE(target) : gimple_call_return_type(call);
    bool by_address = AGGREGATE_TYPE_P(type);
    if (by_address)
        operands.push_back(target ? address(target) : temporary(type));
    if (!callee)
        operands.push_back(evaluate(gimple_call_fn(call)));

    value *made = emit(facts::OP_CALL, type_of(by_address ? void_type_node : type), operands);
    made->function = callee ? function_of(callee) : nullptr;
    /* A variable-length array `w` lives behind a pointer called "w.1". */
    if (target && DECL_P(target) && DECL_NAME(target) && gimple_call_alloca_for_var_p(call))
        made->name =
            facts::arena_copy_n(unit_facts.arena, name_of(target), strcspn(name_of(target), "."));
    if (target && !by_address) {
        store(target, made);
        list_last(current->values)->sets_result = true;
    }
    int flags = gimple_call_flags(call);
    result->irregular = result->irregular || (flags & ECF_RETURNS_TWICE);
    if (flags & ECF_NORETURN)
        current = nullptr;
}
