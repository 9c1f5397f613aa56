/* The accesses that one clause is to cover, and what it changes if they go to a copy. */
#ifndef PARADVISE_PIECE_H
#define PARADVISE_PIECE_H

#include "analysis/dependence/reuse.h"
#include "analysis/legality/parallel.h"

struct piece {
    struct parallel_loop *loop;
    struct object *object;
    access_list accesses;
    bool is_whole;        /* the loop has no other access to the object */
    struct value *member; /* the OP_FIELD of the object in which they all lie; or null */
};
typedef LIST(struct piece) piece_list;

/* The accesses to the object; only those to the place of `like`, unless that is null. */
struct piece piece_of(struct parallel_loop *loop, struct object *object, const struct access *like);
/* One for each member of a record or a common block. None if an access is to no single member. */
piece_list pieces_by_member(struct parallel_loop *loop, struct object *object);

/* Whether anything reads what the loop leaves there. Yes is a read in the loop's own function. */
enum answer piece_is_read_afterwards(const struct piece *piece);

/* Whether the loop can tell a copy from the original by its address. */
bool piece_shows_address(const struct piece *piece);

/* Whether the memory is there whenever the loop is reached. A clause reads or writes it even if no
   iteration does. */
bool piece_exists(const struct piece *piece, bool is_section);

#endif
