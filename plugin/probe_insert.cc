/* Which functions and loops get probes, and their markers. This runs right after the source facts
   were taken, so the advice never sees a marker. Each end is marked in a `finally`, which leaves it
   to GCC to find every return, jump and exception that passes it. */
#include "plugin/probes.h"

#include "runtime/abi/probe.h"

namespace
{

/* Selection. */

const char *const families[] = {"paradvise", "pupc", "cprof", "pshmem"};

struct patterns {
    const char *option;
    std::vector<std::string> list;

    /* Commas part them, and a backslash makes the next character plain. */
    void add(const char *text)
    {
        list.emplace_back();
        for (bool plain = false; *text; plain = !plain && *text == '\\', text++)
            if (*text == ',' && !plain)
                list.emplace_back();
            else
                list.back() += *text;
    }

    /* A pattern may leave out the scopes of a name, or the folders of a path. */
    bool match(const char *text, char separator) const
    {
        int flags = separator == ':' && lang_GNU_Fortran() ? FNM_CASEFOLD : 0;
        for (const char *tail = text; *tail; tail++)
            if (tail == text || tail[-1] == separator)
                for (const std::string &pattern : list)
                    if (fnmatch(pattern.c_str(), tail, flags) == 0)
                        return true;
        return false;
    }
};

patterns included_names = {"inst-include", {}}, included_files = {"inst-include-files", {}},
         excluded_names = {"inst-exclude", {}}, excluded_files = {"inst-exclude-files", {}};

bool is_switched_off(facts::place place)
{
    return std::any_of(std::begin(families), std::end(families), [place](const char *family) {
        return facts::source_switched_off(&unit_facts, family, place);
    });
}

bool has_attribute(tree declaration, const char *name)
{
    return lookup_attribute(name, DECL_ATTRIBUTES(declaration));
}

/* gfortran's `main` and a deleting destructor only call the function that has the probe. */
bool can_take_probes(tree declaration, const facts::function &source)
{
    return !source.system && !source.artificial && !source.resumes && source.place.file &&
           !(lang_GNU_Fortran() && strcmp(source.symbol, "main") == 0) &&
           !has_attribute(declaration, "no_instrument_function") &&
           !has_attribute(declaration, "naked") &&
           !has_attribute(declaration, "omp declare target") &&
           !has_attribute(declaration, "oacc function") &&
           !(DECL_NAME(declaration) && id_equal(DECL_NAME(declaration), "__dt_del "));
}

bool is_chosen(const char *name, const char *file)
{
    file = facts::source_real_path(&unit_facts, file);
    bool all = included_names.list.empty() && included_files.list.empty();
    return (all || included_names.match(name, ':') || included_files.match(file, '/')) &&
           !excluded_names.match(name, ':') && !excluded_files.match(file, '/');
}

void warn_of_pragma(const facts::pragma &pragma, const char *problem)
{
    print_warning(facts::arena_format(unit_facts.arena, "paradvise: '%s%s%s' %s", pragma.family,
                                      *pragma.word ? " " : "", pragma.word, problem),
                  pragma.place);
}

void check_pragmas()
{
    std::vector<facts::pragma> pragmas;
    list_each (pragma, unit_facts.pragmas)
        if (pragma->place.file && strcmp(pragma->family, "omp") != 0)
            pragmas.push_back(*pragma);
    facts::switch_list comments = facts::source_switches(&unit_facts, unit_facts.source);
    list_each (comment, comments) {
        auto is_later = [comment](const facts::pragma &pragma) {
            return strcmp(pragma.place.file, comment->place.file) == 0 &&
                   pragma.place.line > comment->place.line;
        };
        pragmas.insert(std::find_if(pragmas.begin(), pragmas.end(), is_later), *comment);
    }

    std::vector<facts::pragma> open;
    for (const facts::pragma &pragma : pragmas) {
        auto earlier = std::find_if(open.begin(), open.end(), [&](const facts::pragma &other) {
            return strcmp(other.family, pragma.family) == 0 &&
                   strcmp(other.place.file, pragma.place.file) == 0;
        });
        bool off = strcmp(pragma.word, "off") == 0, was_off = earlier != open.end();
        if (!off && strcmp(pragma.word, "on") != 0)
            warn_of_pragma(pragma, "is ignored: the pragma takes 'off' or 'on'");
        else if (off && was_off)
            warn_of_pragma(pragma, "follows another 'off'; they do not nest");
        else if (off)
            open.push_back(pragma);
        else if (was_off)
            open.erase(earlier);
        else
            warn_of_pragma(pragma, "has no 'off' before it");
    }
    for (const facts::pragma &pragma : open)
        warn_of_pragma(pragma, "has no 'on' after it, so it holds to the end of the file");
}

/* Descriptors. */

/* The address of a new struct probe in the program's data. */
tree describe(probe_kind kind, unsigned traits, const std::string &name, facts::place place)
{
    std::string texts;
    for (const char *text : {name.c_str(), place.file, unit_facts.directory, unit_facts.source})
        texts.append(text, strnlen(text, LONGEST_PROBE_TEXT)).push_back('\0');
    probe head = {
        0, uint16_t(sizeof head + texts.size()), uint16_t(kind), traits, place.line, place.column};
    std::string bytes = std::string(reinterpret_cast<char *>(&head), sizeof head) + texts;

    tree type = build_array_type_nelts(char_type_node, bytes.size());
    tree variable =
        build_decl(UNKNOWN_LOCATION, VAR_DECL, create_tmp_var_name("paradvise_probe"), type);
    SET_DECL_ASSEMBLER_NAME(variable, DECL_NAME(variable));
    TREE_STATIC(variable) = TREE_ADDRESSABLE(variable) = TREE_USED(variable) = 1;
    DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = DECL_USER_ALIGN(variable) = 1;
    SET_DECL_ALIGN(variable, alignof(probe) * BITS_PER_UNIT);
    DECL_INITIAL(variable) = build_string(bytes.size(), bytes.data());
    TREE_TYPE(DECL_INITIAL(variable)) = type;
    varpool_node::finalize_decl(variable);
    return build_fold_addr_expr(variable);
}

unsigned traits_of(tree function)
{
    bool replaceable = has_attribute(function, "weak") ||
                       (TREE_PUBLIC(function) && !DECL_DECLARED_INLINE_P(function) &&
                        !DECL_COMDAT(function) && flag_shlib && flag_semantic_interposition &&
                        DECL_VISIBILITY(function) == VISIBILITY_DEFAULT);
    bool inlining_off = !optimize || flag_no_inline;
    return (inlining_off ? TRAIT_INLINING_OFF : 0) |
           (!inlining_off && has_attribute(function, "noinline") ? TRAIT_NOINLINE : 0) |
           (replaceable ? TRAIT_INTERPOSABLE : 0) |
           (stdarg_p(TREE_TYPE(function)) ? TRAIT_VARIADIC : 0) |
           (DECL_VIRTUAL_P(function) ? TRAIT_VIRTUAL : 0) |
           (flag_generate_lto ? TRAIT_UNDECIDED : 0);
}

/* Markers. */

tree new_counter()
{
    tree counter = create_tmp_var_raw(uint64_type_node, "paradvise");
    DECL_CONTEXT(counter) = current_function_decl;
    DECL_SEEN_IN_BIND_EXPR_P(counter) = 1;
    never_warn_about(counter);
    return counter;
}

/* { variable; before; try { body } finally { after } } */
gimple *enclose(tree variable, gimple_seq before, gimple_seq body, gimple *after)
{
    gimple_seq cleanup = nullptr;
    gimple_seq_add_stmt_without_update(&cleanup, after);
    gimple_seq_add_stmt_without_update(&before,
                                       gimple_build_try(body, cleanup, GIMPLE_TRY_FINALLY));
    return gimple_build_bind(variable, before, NULL_TREE);
}

void mark_function(tree function, tree descriptor)
{
    auto *scope = as_a<gbind *>(gimple_seq_first_stmt(gimple_body(function)));
    tree token = new_counter();
    gimple_seq before = nullptr, marked = nullptr;
    gimple_seq_add_stmt_without_update(
        &before, marker_build(MARKER_ENTER, {descriptor, owner_of(function)}, token));
    gimple_seq_add_stmt_without_update(&marked, enclose(token, before, gimple_bind_body(scope),
                                                        marker_build(MARKER_LEAVE, {token})));
    gimple_bind_set_body(scope, marked);
}

/* A function's statements in the order of the text. A loop is a label, up to the last statement of
   the same sequence that holds a jump back to it. */
class loop_marker
{
  public:
    explicit loop_marker(gimple_seq *body)
    {
        flatten(body, false);
    }

    void mark(const facts::source_loop &loop, const std::string &name)
    {
        label_use &top = labels[loop.label];
        if (top.position < 0 || top.marked || entries[top.position].offloaded)
            return;
        top.marked = true;
        int last = top.position;
        while (last >= 0 && entries[last].end <= top.last_jump)
            last = entries[last].next;
        int first = last < 0 ? -1 : start_of(top, last);
        if (first < 0 || can_be_jumped_into(first, entries[last].end))
            return;

        tree descriptor = describe(PROBED_LOOP, 0, name, loop.place), trips = new_counter();
        gimple_stmt_iterator at = iterator_at(body_start(loop, top, last));
        gsi_insert_after_without_update(
            &at, gimple_build_assign(trips, PLUS_EXPR, trips, count_constant(1)), GSI_SAME_STMT);
        gimple_seq before = nullptr;
        gimple_seq_add_stmt_without_update(&before, gimple_build_assign(trips, count_constant(0)));
        if (std::any_of(&entries[first], &entries[last] + (entries[last].end - last),
                        [](const entry &item) { return is_gimple_call(item.statement); }))
            gimple_seq_add_stmt_without_update(
                &before, marker_build(MARKER_COUNT, {descriptor, count_constant(1)}));
        extents.push_back({first, last, trips, before,
                           marker_build(MARKER_TRIPS, {descriptor, count_constant(1), trips})});
    }

    /* Inner loops first. */
    void finish()
    {
        std::sort(extents.begin(), extents.end(),
                  [](const extent &a, const extent &b) { return a.first > b.first; });
        for (const extent &loop : extents)
            wrap(loop);
    }

  private:
    struct entry {
        gimple *statement;
        gimple_seq *sequence;
        int previous, next; /* in that sequence, or -1 */
        int end;            /* the position after all that it holds */
        bool offloaded;
    };
    struct label_use {
        int position = -1, first_jump = INT_MAX, last_jump = -1;
        bool marked = false;
    };
    struct extent {
        int first, last;
        tree counter;
        gimple_seq before;
        gimple *after;
    };
    std::vector<extent> extents;
    std::vector<entry> entries;
    std::map<unsigned, label_use> labels;

    static std::vector<tree> targets_of(gimple *item)
    {
        std::vector<tree> targets;
        if (auto *test = dyn_cast<gcond *>(item))
            targets = {gimple_cond_true_label(test), gimple_cond_false_label(test)};
        else if (gimple_code(item) == GIMPLE_GOTO && !computed_goto_p(item))
            targets = {gimple_goto_dest(item)};
        else if (auto *choice = dyn_cast<gswitch *>(item))
            for (unsigned i = 0; i < gimple_switch_num_labels(choice); i++)
                targets.push_back(CASE_LABEL(gimple_switch_label(choice, i)));
        else if (auto *assembly = dyn_cast<gasm *>(item))
            for (unsigned i = 0; i < gimple_asm_nlabels(assembly); i++)
                targets.push_back(TREE_VALUE(gimple_asm_label_op(assembly, i)));
        return targets;
    }

    static std::vector<gimple_seq *> sequences_in(gimple *item)
    {
        if (auto *scope = dyn_cast<gbind *>(item))
            return {gimple_bind_body_ptr(scope)};
        if (auto *handler = dyn_cast<gcatch *>(item))
            return {gimple_catch_handler_ptr(handler)};
        if (gimple_code(item) == GIMPLE_TRY)
            return {gimple_try_eval_ptr(item), gimple_try_cleanup_ptr(item)};
        if (is_gimple_omp(item) && gimple_has_substatements(item))
            return {gimple_omp_body_ptr(item)};
        return {};
    }

    void flatten(gimple_seq *sequence, bool offloaded)
    {
        int previous = -1;
        for (gimple *item = *sequence; item; item = item->next) {
            if (is_gimple_debug(item))
                continue;
            int position = entries.size();
            entries.push_back({item, sequence, previous, -1, 0, offloaded});
            if (previous >= 0)
                entries[previous].next = position;
            previous = position;
            if (auto *mark = dyn_cast<glabel *>(item))
                labels[DECL_UID(gimple_label_label(mark))].position = position;
            for (tree target : targets_of(item)) {
                label_use &use = labels[DECL_UID(target)];
                use.first_jump = std::min(use.first_jump, position);
                use.last_jump = position;
            }
            for (gimple_seq *inner : sequences_in(item))
                flatten(inner, offloaded || (is_gimple_omp(item) && is_gimple_omp_offloaded(item)));
            entries[position].end = entries.size();
        }
    }

    /* The label that follows a loop, or null. */
    tree exit_label(int last) const
    {
        int behind = entries[last].next;
        auto *exit = behind < 0 ? nullptr : dyn_cast<glabel *>(entries[behind].statement);
        return exit ? gimple_label_label(exit) : NULL_TREE;
    }

    /* `for` and `while` begin with a jump to their test. A `do` that is tested at the bottom has a
       scope of its own, which begins by skipping a loop without iterations. */
    int start_of(const label_use &top, int last)
    {
        int first = top.position, above = entries[first].previous;
        if (above >= 0 && gimple_code(entries[above].statement) == GIMPLE_GOTO &&
            top.first_jump > first)
            return above;
        tree exit = exit_label(last);
        if (exit && lang_GNU_Fortran() && is_bottom_test(labels[DECL_UID(exit)].last_jump))
            while (entries[first].previous >= 0)
                first = entries[first].previous;
        return first;
    }

    bool can_be_jumped_into(int first, int end)
    {
        return std::any_of(&entries[first], &entries[first] + (end - first), [&](entry &item) {
            auto *mark = dyn_cast<glabel *>(item.statement);
            if (!mark)
                return false;
            tree label = gimple_label_label(mark);
            const label_use &use = labels[DECL_UID(label)];
            return FORCED_LABEL(label) || DECL_NONLOCAL(label) || use.first_jump < first ||
                   use.last_jump >= end;
        });
    }

    /* Whether the jump there, or the test that leads to it, is gfortran's for a `do` with a step
       other than 1, whose counter has this name. */
    bool is_bottom_test(int position) const
    {
        while (position >= 0 && !is_a<gcond *>(entries[position].statement))
            position = entries[position].previous;
        tree tested = position < 0 ? NULL_TREE : gimple_cond_lhs(entries[position].statement);
        return tested && VAR_P(tested) && DECL_NAME(tested) &&
               strncmp(IDENTIFIER_POINTER(DECL_NAME(tested)), "countm1", 7) == 0;
    }

    /* The label at which an iteration begins. That is the loop's own, unless the loop has its test
       at the top, as in Fortran and in C++ with a declaration for a condition. */
    int body_start(const facts::source_loop &loop, const label_use &top, int last)
    {
        int start = top.position;
        tree exit = exit_label(last);
        gimple *back = entries[top.last_jump].statement;
        if (!exit || lang_GNU_C() || gimple_code(back) != GIMPLE_GOTO)
            return start;
        location_t header = UNKNOWN_LOCATION;
        for (int at = start; at < top.last_jump; at++) {
            gimple *item = entries[at].statement;
            if (is_a<gcond *>(item)) {
                location_t here = gimple_location(item);
                bool in_header = header ? here == header
                                        : place_of(here).line == loop.place.line ||
                                              (lang_GNU_Fortran() && here == gimple_location(back));
                if (!in_header || is_bottom_test(at))
                    break;
                header = here;
            }
            std::vector<tree> targets = targets_of(item);
            if (header && std::count(targets.begin(), targets.end(), exit) &&
                is_a<glabel *>(entries[at + 1].statement))
                start = at + 1;
        }
        return start;
    }

    gimple_stmt_iterator iterator_at(int position)
    {
        return gsi_for_stmt(entries[position].statement, entries[position].sequence);
    }

    /* A loop around this one may end in the same statement, and then ends in the wrapper. */
    void wrap(const extent &loop)
    {
        gimple *&last = entries[loop.last].statement;
        gimple_seq body = nullptr;
        gimple_stmt_iterator at = iterator_at(loop.first);
        for (gimple *moved = nullptr; moved != last;) {
            moved = gsi_stmt(at);
            gsi_remove(&at, false);
            gimple_seq_add_stmt_without_update(&body, moved);
        }
        last = enclose(loop.counter, loop.before, body, loop.after);
        gsi_insert_before_without_update(&at, last, GSI_SAME_STMT);
    }
};

void insert_markers(function *subject)
{
    if (seen_error() || gathering_failed())
        return;
    tree function = subject->decl;
    facts::function *source = function_of(function);
    std::string name = source->title + std::string(source->is_lambda ? "::(lambda)" : "");
    if (!can_take_probes(function, *source) || !is_chosen(name.c_str(), source->place.file))
        return;
    if (options.inst_loops && source->source_loops.count) {
        facts::source_locate_loops(&unit_facts, source);
        loop_marker marker(&subject->gimple_body);
        list_each (loop, source->source_loops)
            if ((*loop)->label && !(*loop)->implicit && !is_switched_off((*loop)->place))
                marker.mark(**loop, name);
        marker.finish();
    }
    if (options.inst_functions && !is_switched_off(source->place))
        mark_function(function,
                      describe(PROBED_FUNCTION, traits_of(function), name, source->place));
}

} // namespace

bool read_probe_option(const char *key, const char *value)
{
    for (patterns *chosen : {&included_names, &included_files, &excluded_names, &excluded_files})
        if (value && strcmp(key, chosen->option) == 0) {
            chosen->add(value);
            return true;
        }
    return false;
}

void watch_probes()
{
    if (!options.quiet)
        hook_event(PLUGIN_FINISH_UNIT, check_pragmas);
    if (options.noinst || (!options.inst_functions && !options.inst_loops))
        return;
    hook_pass("omplower", PASS_POS_INSERT_BEFORE, insert_markers);
    /* The link of -flto may have no plugin, so the calls must be there before it. */
    hook_pass("ssa", PASS_POS_INSERT_AFTER, [](function *subject) {
        if (flag_generate_lto)
            lower_markers(subject);
    });
    hook_pass("cunrolli", PASS_POS_INSERT_BEFORE, hoist_markers);
    hook_pass("optimized", PASS_POS_INSERT_BEFORE, lower_markers);
}
