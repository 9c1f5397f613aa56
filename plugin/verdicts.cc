/* What the optimizer really did: the loops that reach the vectorizer, its verdict on each, and what
   is left in the final code. The verdict is GCC's own text, tapped where -fopt-info takes it, which
   leaves the user's -fopt-info alone. */
#include "plugin/plugin.h"

#define private public /* the tap is a member that GCC keeps for its self-tests */
#include "dump-context.h"
#undef private

extern dump_user_location_t find_loop_location(class loop *);

namespace
{

const int most_body_places = 8, most_messages = 12;

/* The loops that the vectorizer reports under one position. */
struct watched_loop {
    facts::loop_copy *copy;
    int outer_loops = 0, failures = 0;
    int parent = -1;
};

std::vector<watched_loop> watched;
facts::map positions; /* to an index in `watched`, plus one */
facts::arena *scratch;
pretty_printer *tap;

bool is_users(location_t location)
{
    return LOCATION_LOCUS(location) > BUILTINS_LOCATION && !is_librarys(expand_location(location));
}

/* The statement's own place, or else that of the user's call through which it was inlined. */
facts::place users_place(const gimple *statement, bool *from_system = nullptr)
{
    location_t location = gimple_location(statement);
    if (LOCATION_LOCUS(location) <= BUILTINS_LOCATION)
        return {};
    if (is_users(location))
        return place_of(location);
    if (from_system)
        *from_system = true;
    for (tree scope = gimple_block(statement); scope && TREE_CODE(scope) == BLOCK;
         scope = BLOCK_SUPERCONTEXT(scope))
        if (inlined_function_outer_scope_p(scope) && is_users(BLOCK_SOURCE_LOCATION(scope)))
            return place_of(BLOCK_SOURCE_LOCATION(scope));
    return {};
}

void describe_edges(facts::loop_copy *copy, class loop *loop, basic_block block)
{
    gimple_stmt_iterator last = gsi_last_bb(block);
    edge way;
    edge_iterator ways;
    int staying = 0;
    FOR_EACH_EDGE (way, ways, block->succs) {
        if (flow_bb_inside_loop_p(loop, way->dest)) {
            staying++;
            continue;
        }
        copy->exit_count++;
        if (!gsi_end_p(last) && !(way->flags & EDGE_COMPLEX))
            if (facts::place test = users_place(gsi_stmt(last), &copy->from_system); test.file)
                append(copy->exits, test);
    }
    copy->has_branches = copy->has_branches || staying > 1;
}

void describe_statements(facts::loop_copy *copy, basic_block block)
{
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
         gsi_next_nondebug(&at)) {
        gimple *statement = gsi_stmt(at);
        if (copy->tried && is_gimple_call(statement) && !gimple_call_internal_p(statement)) {
            tree callee = gimple_call_fndecl(statement);
            append(copy->calls,
                   facts::late_call{callee ? function_of(DECL_ORIGIN(callee))->name : nullptr,
                                    users_place(statement)});
        }
        if (copy->body.count < most_body_places)
            if (facts::place place = users_place(statement); place.file)
                append(copy->body, place);
    }
}

/* GCC's get_loop_body asserts that the loop's count of blocks is right, which after the last
   optimization it need not be. */
std::vector<basic_block> blocks_of(class loop *loop)
{
    std::vector<basic_block> blocks = {loop->header}, waiting = blocks;
    hash_set<basic_block> seen;
    seen.add(loop->header);
    while (!waiting.empty()) {
        basic_block block = waiting.back();
        waiting.pop_back();
        edge way;
        edge_iterator ways;
        FOR_EACH_EDGE (way, ways, block->preds)
            if (flow_bb_inside_loop_p(loop, way->src) && !seen.add(way->src)) {
                blocks.push_back(way->src);
                waiting.push_back(way->src);
            }
    }
    return blocks;
}

bool seems_rare(class loop *loop)
{
    return !loop->force_vectorize && !optimize_loop_nest_for_speed_p(loop);
}

/* Null if none of it is the user's. */
facts::loop_copy *describe_loop(class loop *loop, bool tried)
{
    auto *copy = make_fact<facts::loop_copy>();
    copy->tried = tried;
    copy->innermost = !loop->inner;
    copy->seems_rare = tried && seems_rare(loop);
    for (basic_block block : blocks_of(loop)) {
        describe_edges(copy, loop, block);
        if (block->loop_father == loop)
            describe_statements(copy, block);
    }
    if (!copy->exits.count && !copy->body.count)
        return nullptr;
    append(unit_facts.copies, copy);
    return copy;
}

std::string position_text(location_t location)
{
    if (LOCATION_LOCUS(location) <= BUILTINS_LOCATION)
        location = DECL_SOURCE_LOCATION(current_function_decl);
    expanded_location where = expand_location(location);
    return std::string(where.file ? where.file : "") + ":" + std::to_string(where.line) + ":" +
           std::to_string(where.column) + ": ";
}

int watched_at(const char *position, size_t length)
{
    return int(uintptr_t(facts::map_get_bytes(&positions, position, length))) - 1;
}

/* Inner loops first: where a macro gives a whole nest one position, the verdict is theirs. */
int watch_nest(class loop *loop)
{
    std::vector<int> inner;
    for (class loop *child = loop->inner; child; child = child->next)
        inner.push_back(watch_nest(child));
    if (!loop_outer(loop) || !(flag_tree_loop_vectorize || loop->force_vectorize))
        return -1;
    std::string position = position_text(find_loop_location(loop).get_location_t());
    int index = watched_at(position.data(), position.size());
    if (index >= 0 && loop->inner)
        watched[index].outer_loops++;
    else if (index >= 0 && !seems_rare(loop)) /* inlined again, where GCC does try it */
        watched[index].copy->seems_rare = false;
    if (index >= 0 || loop->dont_vectorize)
        return index;
    facts::loop_copy *copy = describe_loop(loop, true);
    if (!copy)
        return -1;
    index = watched.size();
    watched.push_back({copy});
    *facts::map_at_bytes(scratch, &positions, position.data(), position.size()) =
        reinterpret_cast<void *>(uintptr_t(index) + 1);
    for (int child : inner)
        if (child >= 0)
            watched[child].parent = index;
    return index;
}

void set_tap(pretty_printer *printer)
{
    dump_context &context = dump_context::get();
    context.m_test_pp = printer;
    context.m_test_pp_flags = MSG_OPTIMIZED_LOCATIONS | MSG_MISSED_OPTIMIZATION |
                              MSG_PRIORITY_USER_FACING | MSG_PRIORITY_INTERNALS;
    context.refresh_dumps_are_enabled();
}

void before_vectorizer(function *subject)
{
    scratch = facts::arena_create();
    watch_nest(loops_for_fn(subject)->tree_root);
    if (watched.empty())
        return;
    tap = tap ? tap : new pretty_printer;
    set_tap(tap);
}

void read_remark(watched_loop &loop, const std::string &remark, bool is_success)
{
    facts::loop_copy *copy = loop.copy;
    size_t using_at = remark.find("loop vectorized using ");
    if (is_success && using_at != std::string::npos) {
        copy->vectorized = true;
        size_t digits = remark.find_first_of("0123456789", using_at);
        if (digits != std::string::npos)
            copy->vector_bytes = std::max(copy->vector_bytes, atoi(remark.c_str() + digits));
    } else if (is_success) {
        copy->versioned = copy->versioned || remark.find("versioned") != std::string::npos;
    } else if (remark.rfind("couldn't vectorize loop", 0) == 0) {
        loop.failures++;
    } else if (copy->messages.count < most_messages &&
               !facts::text_list_has(&copy->messages, remark.c_str())) {
        append(copy->messages, facts::arena_copy(unit_facts.arena, remark.c_str()));
    }
}

/* A remark under another position, such as a statement's, belongs to the loop before it. */
void read_remarks(const char *text)
{
    int current = -1;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        std::string line(text, end);
        size_t missed = line.find(": missed: "),
               kind = std::min(missed, line.find(": optimized: "));
        if (kind == std::string::npos)
            continue;
        int named = watched_at(text, kind + 2);
        current = named >= 0 ? named : current;
        size_t start = line.find_first_not_of(' ', line.find(':', kind + 1) + 1);
        if (current >= 0 && (named >= 0 || kind == missed) && start != std::string::npos)
            read_remark(watched[current], line.substr(start), kind != missed);
    }
}

void after_vectorizer(function *)
{
    if (!watched.empty()) {
        read_remarks(pp_formatted_text(tap));
        pp_clear_output_area(tap);
    }
    for (const watched_loop &loop : watched) {
        facts::loop_copy *copy = loop.copy;
        copy->outer_vectorized = loop.parent >= 0 && watched[loop.parent].copy->vectorized;
        if (copy->vectorized && loop.failures > loop.outer_loops && !copy->outer_vectorized) {
            auto *failed = make_fact<facts::loop_copy>();
            *failed = *copy;
            failed->vectorized = false;
            append(unit_facts.copies, failed);
        }
    }
    watched.clear();
    positions = {};
    facts::arena_destroy(scratch);
}

/* The remark has the position of the outermost loop that the pass looked at. */
void note_interchanges(class loop *loop, const std::string &remarks)
{
    for (class loop *child = loop->inner; child; child = child->next)
        note_interchanges(child, remarks);
    if (!loop->inner || !loop_outer(loop))
        return;
    location_t location = find_loop_location(loop).get_location_t();
    if (is_users(location) && remarks.find(position_text(location) +
                                           "optimized: loops interchanged") != std::string::npos)
        append(unit_facts.interchanged, place_of(location));
}

void after_interchange(function *subject)
{
    std::string remarks = pp_formatted_text(tap);
    pp_clear_output_area(tap);
    if (remarks.find("loops interchanged") != std::string::npos)
        note_interchanges(loops_for_fn(subject)->tree_root, remarks);
}

bool is_block_call(const gimple *statement)
{
    if (!is_gimple_call(statement))
        return false;
    combined_fn which = gimple_call_combined_fn(statement);
    return which == CFN_BUILT_IN_MEMSET || which == CFN_BUILT_IN_MEMCPY ||
           which == CFN_BUILT_IN_MEMMOVE || which == CFN_BUILT_IN_STRLEN;
}

void describe_final_loops(class loop *loop)
{
    for (class loop *child = loop->inner; child; child = child->next) {
        describe_loop(child, false);
        describe_final_loops(child);
    }
}

void describe_final_code(function *subject)
{
    if (loops_for_fn(subject) && !loops_state_satisfies_p(subject, LOOPS_NEED_FIXUP))
        describe_final_loops(loops_for_fn(subject)->tree_root);
    basic_block block;
    FOR_EACH_BB_FN (block, subject) {
        int previous_line = 0;
        for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
             gsi_next_nondebug(&at)) {
            gimple *statement = gsi_stmt(at);
            if (gimple_clobber_p(statement) ||
                !(is_gimple_assign(statement) || is_gimple_call(statement)))
                continue;
            facts::remnant left = {users_place(statement), gimple_store_p(statement),
                                   is_block_call(statement),
                                   block->loop_father && loop_outer(block->loop_father)};
            if (left.place.file &&
                (left.place.line != previous_line || left.is_store || left.is_block_call))
                append(unit_facts.remnants, left);
            previous_line = left.place.line;
        }
    }
}

} // namespace

void watch_optimizer()
{
    hook_pass("linterchange", PASS_POS_INSERT_BEFORE, [](function *) {
        tap = tap ? tap : new pretty_printer;
        if (flag_loop_interchange)
            set_tap(tap);
    });
    hook_pass("linterchange", PASS_POS_INSERT_AFTER, [](function *subject) {
        set_tap(nullptr);
        run_guarded([=] { after_interchange(subject); });
    });
    hook_pass("vect", PASS_POS_INSERT_BEFORE,
              [](function *subject) { run_guarded([=] { before_vectorizer(subject); }); });
    hook_pass("vect", PASS_POS_INSERT_AFTER, [](function *subject) {
        set_tap(nullptr);
        run_guarded([=] { after_vectorizer(subject); });
    });
    hook_pass("optimized", PASS_POS_INSERT_AFTER,
              [](function *subject) { run_guarded([=] { describe_final_code(subject); }); });
}
