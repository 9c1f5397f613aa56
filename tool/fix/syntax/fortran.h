/* The little of a Fortran file's syntax that patches need, from the lexer, in byte ranges. */
#ifndef PARADVISE_FIX_FORTRAN_H
#define PARADVISE_FIX_FORTRAN_H

#include "tool/fix/syntax/text.h"

struct fortran;
typedef LIST(struct range) range_list;

struct fortran *fortran_read(const struct text *text);

/* A counted DO loop whose first and last statements have their lines to themselves. */
struct do_loop {
    struct range lines, body; /* whole lines, each with its end */
    int keyword;
    struct range control;             /* "i = 1, n" */
    struct range index, lower, upper; /* its parts */
    bool has_step;
    bool ends_in_action; /* its labelled last statement does something, and so is in `body` */
    bool is_harmless;    /* its bounds can be evaluated anywhere: no division, member or call */
};

/* False if the loop at that place is of another form. */
bool fortran_loop_at(const struct fortran *fortran, struct place place, struct do_loop *loop);

bool fortran_has_code(const struct fortran *fortran, struct range range);
bool fortran_has_directive(const struct fortran *fortran, struct range range);
/* Whether a directive stands between the statement at the offset and the one before. */
bool fortran_follows_directive(const struct fortran *fortran, int offset);
/* Whether any of the words, which are parted by blanks, is a token there. */
bool fortran_has_word(const struct fortran *fortran, struct range range, const char *words);
/* Where that name, in lower case, stands other than as a member. */
range_list fortran_uses(const struct fortran *fortran, struct range range, const char *name);
/* Whether an ASSOCIATE, a pointer or a statement function that stands before the offset, in its
   procedure, may stand for the variable of that name. */
bool fortran_has_other_name(const struct fortran *fortran, int offset, const char *name);
/* Whether a statement in `range` assigns to a name that `expression` uses. */
bool fortran_changes(const struct fortran *fortran, struct range range, struct range expression);

/* An exponent that is a real literal with a whole value. */
struct real_exponent {
    struct range range;
    int value; /* without its sign */
};
typedef LIST(struct real_exponent) exponent_list;

/* Those of the statement that ends on that line. Sets *start to where it begins. */
exponent_list fortran_real_exponents(const struct fortran *fortran, int line, int *start);

/* Whether no line of new text is longer than the compiler reads, but for comments. */
bool fortran_lines_fit(const struct text *text, const char *lines);

#endif
