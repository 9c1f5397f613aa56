/* Markers, and the calls that they become. The entry points are weak, so that a program links and
   runs without the runtime. */
#include "plugin/probes.h"

namespace
{

const struct {
    const char *text, *entry_point;
} kinds[] = {{"# paradvise enter", "paradvise_probe_enter"},
             {"# paradvise leave", "paradvise_probe_leave"},
             {"# paradvise count", "paradvise_probe_count"},
             {"# paradvise trips", "paradvise_probe_trips"}};

tree asm_operand(const char *constraint, tree value)
{
    tree text = build_string(strlen(constraint) + 1, constraint);
    return build_tree_list(build_tree_list(NULL_TREE, text), value);
}

/* It reads and writes nothing that the program can see. `noplt` has its address read from the GOT,
   which the loader fills even in a program that is not position-independent. */
tree entry_point(marker_kind kind, std::vector<tree> operands)
{
    const char *name = kinds[kind].entry_point;
    if (symtab_node *known = symtab_node::get_for_asmname(get_identifier(name)))
        return known->decl;
    for (tree &operand : operands)
        operand = POINTER_TYPE_P(TREE_TYPE(operand)) ? ptr_type_node : uint64_type_node;
    tree result = kind == MARKER_ENTER ? uint64_type_node : void_type_node;
    tree declaration =
        build_fn_decl(name, build_function_type_array(result, operands.size(), operands.data()));
    SET_DECL_ASSEMBLER_NAME(declaration, get_identifier(name));
    DECL_IS_NOVOPS(declaration) = 1;
    for (const char *attribute : {"leaf", "noplt"})
        DECL_ATTRIBUTES(declaration) =
            tree_cons(get_identifier(attribute), NULL_TREE, DECL_ATTRIBUTES(declaration));
    declare_weak(declaration);
    cgraph_node::get_create(declaration);
    return declaration;
}

/* The token is the call's result, or 0 where the call was skipped. */
void receive_token(gcall *call, tree token)
{
    tree answer = make_ssa_name(uint64_type_node, call);
    gimple_call_set_lhs(call, answer);
    gphi *choice = create_phi_node(token, single_succ(gimple_bb(call)));
    edge way;
    edge_iterator ways;
    FOR_EACH_EDGE (way, ways, gimple_bb(choice)->preds)
        add_phi_arg(choice, way->src == gimple_bb(call) ? answer : count_constant(0), way,
                    UNKNOWN_LOCATION);
}

void lower(function *subject, gimple *marker)
{
    marker_kind kind = marker_kind_of(marker);
    std::vector<tree> operands = marker_operands(marker);
    if (kind == MARKER_ENTER)
        operands[1] = count_constant(!tree_int_cst_equal(operands[1], owner_of(subject->decl)));
    tree callee = entry_point(kind, operands);
    tree needed = kind == MARKER_LEAVE ? operands[0] : build_fold_addr_expr(callee);
    gimple_stmt_iterator at = gsi_start_bb(block_if_nonzero(gimple_bb(marker), marker, needed));

    auto_vec<tree> arguments;
    for (tree operand : operands)
        arguments.safe_push(unshare_expr(operand));
    gcall *call = gimple_build_call_vec(callee, arguments);
    gimple_set_location(call, gimple_location(marker));
    gsi_insert_after(&at, call, GSI_NEW_STMT);
    if (kind == MARKER_ENTER)
        receive_token(call, TREE_VALUE(gimple_asm_output_op(as_a<gasm *>(marker), 0)));
    at = gsi_for_stmt(marker);
    gsi_remove(&at, false);
    delink_stmt_imm_use(marker);
}

} // namespace

gasm *marker_build(marker_kind kind, const std::vector<tree> &operands, tree result)
{
    vec<tree, va_gc> *inputs = nullptr, *outputs = nullptr;
    for (tree operand : operands)
        vec_safe_push(inputs, asm_operand("r", unshare_expr(operand)));
    if (result)
        vec_safe_push(outputs, asm_operand("=r", result));
    gasm *marker = gimple_build_asm_vec(kinds[kind].text, inputs, outputs, nullptr, nullptr);
    gimple_asm_set_volatile(marker, true);
    gimple_asm_set_inline(marker, true);
    return marker;
}

marker_kind marker_kind_of(const gimple *statement)
{
    const auto *assembly = dyn_cast<const gasm *>(statement);
    for (int kind = 0; assembly && kind < MARKER_NONE; kind++)
        if (strcmp(gimple_asm_string(assembly), kinds[kind].text) == 0)
            return marker_kind(kind);
    return MARKER_NONE;
}

std::vector<tree> marker_operands(const gimple *marker)
{
    const auto *assembly = as_a<const gasm *>(marker);
    std::vector<tree> operands(gimple_asm_ninputs(assembly));
    for (size_t i = 0; i < operands.size(); i++)
        operands[i] = TREE_VALUE(gimple_asm_input_op(assembly, i));
    return operands;
}

std::vector<gimple *> markers_in(function *subject)
{
    std::vector<gimple *> markers;
    basic_block block;
    FOR_EACH_BB_FN (block, subject)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (marker_kind_of(gsi_stmt(at)) != MARKER_NONE)
                markers.push_back(gsi_stmt(at));
    return markers;
}

tree owner_of(tree function)
{
    while (DECL_ORIGIN(function) != function)
        function = DECL_ORIGIN(function);
    return count_constant(DECL_UID(function));
}

basic_block block_if_nonzero(basic_block block, gimple *after, tree value)
{
    gcond *test =
        gimple_build_cond(NE_EXPR, value, build_zero_cst(TREE_TYPE(value)), NULL_TREE, NULL_TREE);
    return insert_cond_bb(block, after, test, profile_probability::even());
}

/* Last first, so that splitting a block moves each statement only once. */
void lower_markers(function *subject)
{
    std::vector<gimple *> markers = markers_in(subject);
    if (markers.empty())
        return;
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    for (auto marker = markers.rbegin(); marker != markers.rend(); ++marker)
        lower(subject, *marker);
}
