/* Questions about nodes of the syntax tree, and about their types. */
#ifndef PARADVISE_FIX_NODE_H
#define PARADVISE_FIX_NODE_H

#include "tool/fix/syntax/syntax.h"

/* The node after this one in a walk over `root` that takes parents first; null at the end. */
struct node *node_walk(const struct node *node, const struct node *root);
#define for_each_node(name, root)                                                                  \
    for (struct node *name = (struct node *)(root); name; name = node_walk(name, root))

static inline struct node *child(const struct node *node, int index)
{
    return index < node->children.count ? node->children.items[index] : NULL;
}

/* Without parentheses, and for a statement without braces that hold nothing else. */
struct node *node_bare(const struct node *node);
/* The parent that is not a parenthesis. */
struct node *node_user(const struct node *node);
/* The nearest node of that kind, from this one outwards; or null. */
struct node *node_enclosing(const struct node *node, enum CXCursorKind kind);
/* The innermost function or lambda around it, or null. */
struct node *node_function(const struct node *node);
bool node_within(const struct node *node, const struct node *ancestor);

bool node_is_loop(const struct node *node);
bool node_is_binary(const struct node *node, const char *op);
bool node_is_unary(const struct node *node, const char *op);
bool node_has(const struct node *root, enum CXCursorKind kind);
bool node_constant(const struct node *node, int64_t *value);

/* The variable, if the node is just its name; or null. */
struct declared *node_variable(const struct node *node);
/* The assignment, increment or decrement whose target this is, or null. */
struct node *node_update(const struct node *node);
/* If the statement is `x = value` or `T x = value`, returns x and sets *value. Otherwise null. */
struct declared *node_definition(const struct node *statement, struct node **value);

bool node_mentions(const struct node *root, const struct declared *variable);
/* Whether it may change the variable by name. */
bool node_writes(const struct node *root, const struct declared *variable);
/* Whether it changes anything at all, other than through calls. */
bool node_has_effects(const struct node *root);
/* Whether `root` can run without reaching the node. */
bool node_is_conditional(const struct node *node, const struct node *root);
/* Whether control can enter or leave it other than at its two ends. */
bool node_jumps(const struct node *root);
/* Whether it is arithmetic on constants and local variables that cannot trap. With `globals`, it
   may also name other variables. */
bool node_is_plain(const struct node *root, bool globals);
/* Whether the two are written alike, but for spaces and comments. */
bool nodes_alike(const struct syntax *syntax, const struct node *a, const struct node *b);

/* Whether the statement always gives the variable a new value. */
bool node_sets(const struct node *statement, const struct declared *variable);
/* Whether it may read the value that the variable had before it. It must not jump. */
bool node_reads_incoming(const struct node *root, const struct declared *variable);
/* Whether the value that the variable has after the statement may be read. */
bool variable_outlives(const struct declared *variable, const struct node *statement);

bool type_is_integral(CXType type);
bool type_is_unsigned(CXType type);
bool type_is_real(CXType type);
bool type_is_pointer(CXType type);
bool type_is_scalar(CXType type);
bool type_is_vector(CXType type); /* a std::vector with an array inside */
/* Of an array; otherwise an invalid type. */
CXType type_element(CXType type);
/* Whether two arithmetic types are the same, whatever their names and qualifiers. */
bool types_alike(CXType a, CXType b);
/* An arithmetic type as a variable can be declared with it, without `const`. */
const char *type_name(const struct syntax *syntax, CXType type);

#endif
