/* Turns one function's gimplified body into facts. Its methods are in three files: statements.cc
   for control flow, expressions.cc for values and memory, and openmp.cc for constructs. */
#ifndef PARADVISE_TRANSLATOR_H
#define PARADVISE_TRANSLATOR_H

#include "plugin/plugin.h"

class translator
{
  public:
    explicit translator(function *subject);
    ~translator();
    translator(const translator &) = delete;
    translator &operator=(const translator &) = delete;

    void translate();

  private:
    using value = facts::value;
    using block = facts::block;

    /* The operands for one call of emit(), from braces or from a vector. */
    struct operand_span {
        value *const *first;
        size_t count;
        operand_span(std::initializer_list<value *> list)
            : first(std::data(list)), count(list.size())
        {
        }
        operand_span(const std::vector<value *> &list) : first(list.data()), count(list.size()) {}
    };

    struct label_state {
        block *target;
        const gimple *within; /* the innermost try-finally around it */
        bool placed;
        location_t location;
        size_t position; /* in `trail` */
    };

    struct loop_extent {
        facts::source_loop *loop;
        size_t first, last; /* in `trail` */
    };

    struct cleanup {
        gimple *owner;
        facts::construct *construct;
    };

    function *subject;
    facts::function *result;
    facts::arena *scratch;
    facts::map addresses = {}, temporaries = {}, labels = {};
    facts::map frame_locals = {}; /* of a coroutine, by the member of its frame that holds each */
    block *current = nullptr;     /* null after a jump */
    facts::construct *construct = nullptr;
    facts::place place = {};
    value *result_address = nullptr;
    value *atomic_load = nullptr; /* of the open `omp atomic`, and the variable that it sets */
    tree atomic_result = NULL_TREE;
    std::vector<cleanup> cleanups;
    std::vector<facts::place> trail; /* the place of each statement so far */
    std::vector<loop_extent> extents;

    /* statements.cc */
    void receive_parameters();
    label_state &label(tree declaration);
    void find_labels(gimple_seq body, const gimple *within);
    block *new_block();
    void enter(block *next);
    const gimple *innermost_cleanup() const;
    void jump(tree destination);
    void branch_to(block *from, tree destination);
    void run_cleanups(const gimple *until);
    void run_cleanup(const cleanup &scope);
    facts::source_loop *open_loop(block *top, facts::place keyword, size_t first);
    void close_loop(facts::source_loop *loop);
    void order_loops();
    void sequence(gimple_seq body);
    void statement(gimple *item);
    void take_from_frame(tree declared);
    void scope(gbind *bind);
    void try_block(gimple *attempt);
    void condition(gcond *test);
    void switch_statement(gswitch *choice);
    void return_statement(greturn *leave);
    void assembly(gasm *text);

    /* expressions.cc */
    static facts::op op_for(tree_code code);
    value *emit(facts::op op, const facts::type *type, operand_span operands);
    value *opaque(const char *name, tree type, operand_span operands);
    value *size_constant(int64_t number);
    value *address_of(facts::variable *variable);
    value *temporary(tree type);
    value *variable_address(tree declaration);
    value *member(value *base, tree field);
    value *element(tree reference);
    value *constant_address(tree constant);
    value *address(tree reference);
    value *access(facts::op op, tree reference, tree type, operand_span operands);
    value *load(tree reference);
    void store(tree reference, value *stored);
    value *operation(tree_code code, tree type, tree first, tree second, tree third);
    value *evaluate(tree expression);
    void copy_aggregate(value *to, value *from, tree type);
    void assignment(gimple *item);
    bool intrinsic(gcall *call);
    void call(gcall *call);

    /* openmp.cc */
    void begin_construct(facts::construct_kind kind, tree clauses);
    void end_construct();
    void describe_clause(tree clause, std::vector<value *> &operands);
    void directive_loop(gomp_for *loop, size_t level);
    void directive(gimple *item);
};

#endif
