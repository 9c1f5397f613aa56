/* A C or C++ file as libclang parses it, copied into a plain tree with byte ranges. The tree says
   where things are written and what their types are. What may be reordered is for GCC's side to
   say: see evidence.h. */
#ifndef PARADVISE_FIX_SYNTAX_H
#define PARADVISE_FIX_SYNTAX_H

#include "base/map.h"
#include "tool/fix/syntax/text.h"

#include <clang-c/Index.h>

/* What a name refers to. */
struct declared {
    const char *name;
    CXType type;
    struct node *node;    /* its declaration, if that is in this file */
    bool is_local_scalar; /* an automatic number or pointer */
    bool escapes;         /* its address is taken, or a reference or a lambda holds it */
    bool in_pragma;       /* a pragma names it, other than to make it private */
};

typedef LIST(struct node *) node_list;

/* Implicit conversions have no node. An overloaded `v[i]` is an ArraySubscriptExpr too. */
struct node {
    enum CXCursorKind kind;
    CXCursor cursor;
    struct range range; /* a statement's includes its semicolon only in syntax_statement() */
    struct node *parent;
    node_list children;
    struct node *next;         /* the sibling after it, or null */
    const char *op;            /* of an operator; "" for others, or if a macro holds it */
    struct declared *declared; /* what it declares, names or calls; or null */
    CXType type, used_type;    /* before and after implicit conversions */
    const char *instance; /* of a function in a template: the one whose body and types it has */
    bool converted;       /* a name that is not converted is written, or has its address used */
    bool in_macro;        /* all of it comes from one expansion of a macro */
    bool tangled;         /* a macro gives it some text that belongs to a neighbour */
    bool may_divide; /* it is a division or remainder, or a macro hides its operator and has one */
};

struct token {
    struct range range;
    const char *spelling;
    bool is_comment, in_directive;
};

struct syntax {
    struct arena *arena;
    const struct text *text;
    struct node *root;
    LIST(struct token) tokens;
    LIST(struct range) macros;
    LIST(int) errors;   /* offsets at which libclang did not understand the file */
    LIST(int) defaults; /* of calls that leave out an argument, which so has no node */
    struct map declared, instances, macro_names, type_names, inner_type_names;
    CXIndex index;
    CXTranslationUnit unit;
};

/* Null if libclang fails altogether. The text is that of `path`, which is the source file `unit` or
   one of its headers. `arguments` are the options that decide what is parsed. */
struct syntax *syntax_parse(const struct text *text, const char *path, const char *unit,
                            const text_list *arguments);
void syntax_close(struct syntax *syntax);

/* The index of the first token that begins at or after the offset; the count if there is none. */
int syntax_token_index(const struct syntax *syntax, int offset);
/* The nearest token that is no comment. At the ends of the file it is an empty one. */
struct token syntax_token_after(const struct syntax *syntax, int offset);
struct token syntax_token_before(const struct syntax *syntax, int offset);

/* The range of a statement, with its semicolon. */
struct range syntax_statement(const struct syntax *syntax, const struct node *node);

/* The innermost node that holds the offset. */
struct node *syntax_node_at(const struct syntax *syntax, int offset);

const char *syntax_string(struct arena *arena, CXString string);

#endif
