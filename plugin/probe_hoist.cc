/* Moves markers out of loops, so that a nest reaches the loop optimizers as it would without them.
   A marker that runs once in each iteration of a countable loop, with operands that the loop does
   not change, becomes one marker behind the loop, with its `times` multiplied. A loop with a call
   in it is left alone: it will not be vectorized, and the call may never return. */
#include "plugin/probes.h"

extern void release_defs_bitset(bitmap names);

namespace
{

const int largest_formula = 64;

struct loop_contents {
    bool has_call = false;
    std::vector<gimple *> stores;
};

std::vector<loop_contents> contents; /* by the loop's number */

void survey_loops(function *subject)
{
    contents.assign(number_of_loops(subject), {});
    basic_block block;
    FOR_EACH_BB_FN (block, subject)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            bool calls = is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
                         gimple_has_side_effects(statement);
            for (class loop *loop = block->loop_father; loop_outer(loop); loop = loop_outer(loop)) {
                contents[loop->num].has_call |= calls;
                if (gimple_vdef(statement))
                    contents[loop->num].stores.push_back(statement);
            }
        }
}

/* Rewrites a formula in terms of what is known before a loop. */
struct rewriter {
    class loop *loop;
    int budget = largest_formula;

    /* Null if the loop may change its value. */
    tree invariant_form(tree formula)
    {
        formula = unshare_expr(formula);
        return walk_tree(&formula, substitute, this, nullptr) ? NULL_TREE : formula;
    }

    bool is_unchanged(tree memory) const
    {
        const std::vector<gimple *> &stores = contents[loop->num].stores;
        return std::none_of(stores.begin(), stores.end(), [memory](gimple *store) {
            return stmt_may_clobber_ref_p(store, memory);
        });
    }

    tree definition_of(tree name) const
    {
        auto *assignment = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(name));
        if (!assignment || gimple_has_volatile_ops(assignment) ||
            (gimple_vuse(assignment) && !is_unchanged(gimple_assign_rhs1(assignment))))
            return NULL_TREE;
        return gimple_assign_rhs_to_tree(assignment);
    }

    /* Ends the walk, by returning a tree, at the first thing that varies. */
    static tree substitute(tree *part, int *descend, void *data)
    {
        auto *self = static_cast<rewriter *>(data);
        if (TREE_CODE(*part) != SSA_NAME)
            return NULL_TREE;
        *descend = false;
        basic_block home = gimple_bb(SSA_NAME_DEF_STMT(*part));
        if (!home || !flow_bb_inside_loop_p(self->loop, home))
            return NULL_TREE;
        tree definition = self->budget-- > 0 ? self->definition_of(*part) : NULL_TREE;
        definition = definition ? self->invariant_form(definition) : NULL_TREE;
        if (!definition)
            return *part;
        *part = fold_convert(TREE_TYPE(*part), definition);
        return NULL_TREE;
    }
};

/* How often a block runs for each entry into its loop; null if there is no formula. */
tree executions_of(basic_block block)
{
    class loop *loop = block->loop_father;
    edge exit = loop_outer(loop) ? single_exit(loop) : nullptr;
    if (!exit || (exit->flags & EDGE_COMPLEX) || (block->flags & BB_IRREDUCIBLE_LOOP) ||
        !dominated_by_p(CDI_DOMINATORS, loop->latch, block))
        return NULL_TREE;
    tree repeats = number_of_latch_executions(loop);
    if (chrec_contains_undetermined(repeats) || tree_contains_chrecs(repeats, nullptr))
        return NULL_TREE;
    repeats = rewriter{loop}.invariant_form(repeats);
    if (!repeats)
        return NULL_TREE;
    repeats = fold_convert(unsigned_type_for(TREE_TYPE(repeats)), repeats);
    return fold_build2(PLUS_EXPR, uint64_type_node, fold_convert(uint64_type_node, repeats),
                       count_constant(dominated_by_p(CDI_DOMINATORS, exit->src, block)));
}

/* A loop's counter, seen from behind the loop, as a formula; or else the counter itself. Without
   its counter, the loop is exactly what it was. */
tree final_count(tree counter, basic_block from)
{
    tree inner = counter;
    while (TREE_CODE(inner) == SSA_NAME && is_a<gphi *>(SSA_NAME_DEF_STMT(inner)) &&
           gimple_phi_num_args(SSA_NAME_DEF_STMT(inner)) == 1)
        inner = gimple_phi_arg_def(SSA_NAME_DEF_STMT(inner), 0);
    basic_block home = TREE_CODE(inner) == SSA_NAME ? gimple_bb(SSA_NAME_DEF_STMT(inner)) : nullptr;
    if (!home || flow_bb_inside_loop_p(home->loop_father, from))
        return counter;
    affine_iv steps;
    tree executions = executions_of(home);
    if (!executions || !simple_iv(home->loop_father, home->loop_father, inner, &steps, false) ||
        !integer_onep(steps.step) || TREE_CODE(steps.base) != INTEGER_CST)
        return counter;
    return fold_build2(PLUS_EXPR, uint64_type_node, executions,
                       count_constant(tree_to_uhwi(steps.base) - 1));
}

/* Where a marker goes, and what it reports there. */
struct move {
    gimple *marker;
    class loop *behind = nullptr;
    std::vector<tree> factors; /* of `times`, innermost first */
    tree trips = NULL_TREE;

    bool leave(basic_block block)
    {
        class loop *loop = block->loop_father;
        tree executions = contents[loop->num].has_call ? NULL_TREE : executions_of(block);
        if (!executions)
            return false;
        move further = *this;
        for (tree &factor : further.factors)
            if (!(factor = rewriter{loop}.invariant_form(factor)))
                return false;
        if (trips && !(further.trips = rewriter{loop}.invariant_form(trips)))
            return false;
        further.factors.push_back(executions);
        further.behind = loop;
        *this = further;
        return true;
    }
};

move plan_move(gimple *marker)
{
    std::vector<tree> operands = marker_operands(marker);
    basic_block block = gimple_bb(marker);
    move plan = {marker, nullptr, {operands[1]}};
    if (marker_kind_of(marker) == MARKER_TRIPS)
        plan.trips = final_count(operands[2], block);
    while (plan.leave(block))
        block = loop_preheader_edge(plan.behind)->src;
    return plan;
}

tree compute_at_end(basic_block block, tree formula)
{
    gimple_stmt_iterator at = gsi_last_bb(block);
    return force_gimple_operand_gsi(&at, unshare_expr(formula), true, NULL_TREE, false,
                                    GSI_CONTINUE_LINKING);
}

void remove_statement(gimple *statement)
{
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_remove(&at, true);
}

/* An inner loop's bounds may be read only if the loop around it ran, so each factor guards the
   next. */
void carry_out(const move &plan, basic_block block)
{
    tree times = count_constant(1);
    for (auto factor = plan.factors.rbegin(); factor != plan.factors.rend(); ++factor) {
        times = compute_at_end(block, fold_build2(MULT_EXPR, uint64_type_node, times, *factor));
        if (!integer_nonzerop(times))
            block = block_if_nonzero(block, gsi_stmt(gsi_last_bb(block)), times);
    }
    std::vector<tree> operands = {marker_operands(plan.marker)[0], times};
    if (plan.trips)
        operands.push_back(compute_at_end(block, plan.trips));
    gimple_stmt_iterator at = gsi_last_bb(block);
    gsi_insert_after(&at, marker_build(marker_kind_of(plan.marker), operands), GSI_NEW_STMT);
}

bool is_in_plain_innermost_loop(gimple *marker)
{
    class loop *loop = gimple_bb(marker)->loop_father;
    return loop_outer(loop) && !loop->inner && !contents[loop->num].has_call;
}

/* Calls under a condition are summed in a variable, which the vectorizer takes for a reduction. */
void count_in_variable(gimple *marker)
{
    class loop *loop = gimple_bb(marker)->loop_father;
    auto_vec<edge> exits = get_loop_exit_edges(loop);
    for (edge exit : exits)
        if (exit->flags & EDGE_COMPLEX)
            return;
    std::vector<tree> operands = marker_operands(marker);
    tree sum = create_tmp_reg(uint64_type_node, "paradvise");
    gsi_insert_on_edge_immediate(loop_preheader_edge(loop),
                                 gimple_build_assign(sum, count_constant(0)));
    for (edge exit : exits)
        gsi_insert_on_edge_immediate(exit, marker_build(MARKER_COUNT, {operands[0], sum}));
    gimple_stmt_iterator at = gsi_for_stmt(marker);
    gsi_insert_before(&at, gimple_build_assign(sum, PLUS_EXPR, sum, operands[1]), GSI_SAME_STMT);
    remove_statement(marker);
}

/* A function that was inlined into an innermost loop is too short to time. */
void stop_timing(gimple *enter)
{
    tree token = TREE_VALUE(gimple_asm_output_op(as_a<gasm *>(enter), 0));
    std::vector<gimple *> leaves;
    use_operand_p use;
    imm_use_iterator uses;
    FOR_EACH_IMM_USE_FAST(use, uses, token)
    if (marker_kind_of(USE_STMT(use)) == MARKER_LEAVE)
        leaves.push_back(USE_STMT(use));
    for (gimple *leave : leaves)
        remove_statement(leave);
    gimple_stmt_iterator at = gsi_for_stmt(enter);
    gsi_insert_before(&at,
                      marker_build(MARKER_COUNT, {marker_operands(enter)[0], count_constant(1)}),
                      GSI_SAME_STMT);
    gsi_insert_before(&at, gimple_build_assign(token, count_constant(0)), GSI_SAME_STMT);
    gsi_remove(&at, false);
    delink_stmt_imm_use(enter);
}

/* Gathers the names that a counter has; false if anything else uses one of them. */
bool gather_counter(tree name, bitmap names)
{
    if (TREE_CODE(name) != SSA_NAME || !bitmap_set_bit(names, SSA_NAME_VERSION(name)))
        return true;
    gimple *definition = SSA_NAME_DEF_STMT(name);
    if (is_a<gphi *>(definition)) {
        for (unsigned i = 0; i < gimple_phi_num_args(definition); i++)
            if (!gather_counter(gimple_phi_arg_def(definition, i), names))
                return false;
    } else if (!is_gimple_assign(definition) || gimple_assign_rhs_code(definition) != PLUS_EXPR ||
               !gather_counter(gimple_assign_rhs1(definition), names)) {
        return false;
    }
    use_operand_p use;
    imm_use_iterator uses;
    FOR_EACH_IMM_USE_FAST(use, uses, name)
    {
        gimple *user = USE_STMT(use);
        tree result = is_a<gphi *>(user) ? gimple_phi_result(user) : gimple_get_lhs(user);
        if (!result || TREE_CODE(result) != SSA_NAME || !gather_counter(result, names))
            return false;
    }
    return true;
}

/* A dead counter would still count in the loop's size, by which GCC decides to unroll it. */
void drop_if_unused(tree counter)
{
    auto_bitmap names;
    if (TREE_CODE(counter) == SSA_NAME && !SSA_NAME_IN_FREE_LIST(counter) &&
        gather_counter(counter, names))
        release_defs_bitset(names);
}

} // namespace

void hoist_markers(function *subject)
{
    if (number_of_loops(subject) <= 1 || subject->calls_setjmp || subject->has_nonlocal_label ||
        markers_in(subject).empty())
        return;
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    scev_initialize();
    survey_loops(subject);

    std::vector<gimple *> enters;
    for (gimple *marker : markers_in(subject))
        if (marker_kind_of(marker) == MARKER_ENTER && is_in_plain_innermost_loop(marker))
            enters.push_back(marker);
    std::for_each(enters.begin(), enters.end(), stop_timing);

    std::vector<move> plans;
    for (gimple *marker : markers_in(subject))
        if (marker_kind_of(marker) == MARKER_COUNT || marker_kind_of(marker) == MARKER_TRIPS)
            plans.push_back(plan_move(marker));
    scev_finalize();
    free_numbers_of_iterations_estimates(subject);

    std::vector<tree> counters;
    for (const move &plan : plans) {
        gimple *marker = plan.marker;
        if (plan.trips)
            counters.push_back(marker_operands(marker)[2]);
        if (plan.behind) {
            carry_out(plan, split_edge(single_exit(plan.behind)));
            remove_statement(marker);
        } else if (plan.trips) {
            gimple_stmt_iterator at = gsi_for_stmt(marker);
            TREE_VALUE(gimple_asm_input_op(as_a<gasm *>(marker), 2)) = force_gimple_operand_gsi(
                &at, unshare_expr(plan.trips), true, NULL_TREE, true, GSI_SAME_STMT);
            update_stmt(marker);
        } else if (is_in_plain_innermost_loop(marker)) {
            count_in_variable(marker);
        }
    }
    std::for_each(counters.begin(), counters.end(), drop_if_unused);
    loop_optimizer_finalize();
    mark_virtual_operands_for_renaming(subject);
    update_ssa(TODO_update_ssa);
}
