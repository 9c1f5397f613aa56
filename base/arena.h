/* An arena owns many small objects that die together, and the lists and texts built in it. */
#ifndef PARADVISE_ARENA_H
#define PARADVISE_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct arena;

struct arena *arena_create(void);
void arena_destroy(struct arena *arena);
/* An arena for another thread, which is destroyed with `owner`. */
struct arena *arena_nested(struct arena *owner);

/* Zeroed memory. It never returns null: running out of memory aborts. */
void *arena_alloc(struct arena *arena, size_t size);
#define arena_array(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))
#define arena_new(arena, type) arena_array(arena, type, 1)

/* Copies of text. Null stays null. */
char *arena_copy(struct arena *arena, const char *text);
char *arena_copy_n(struct arena *arena, const char *text, size_t length);
char *arena_format(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
char *arena_vformat(struct arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* A growing array, empty when zeroed. Pushing may move the items, so hold no pointer across it. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        int count, capacity;                                                                       \
    }

void *arena_grow_list(struct arena *arena, void *items, int *capacity, size_t item_size);

#define list_push(arena, list, ...)                                                                \
    do {                                                                                           \
        __typeof__(*(list).items) pushed_ = __VA_ARGS__;                                           \
        if ((list).count == (list).capacity)                                                       \
            (list).items = (__typeof__((list).items))arena_grow_list(                              \
                arena, (void *)(list).items, &(list).capacity, sizeof *(list).items);              \
        (list).items[(list).count++] = pushed_;                                                    \
    } while (0)

/* Declares `item` as a pointer to each element in turn. */
#define list_each(item, list)                                                                      \
    for (__typeof__(*(list).items) *item = (list).items;                                           \
         item && item < (list).items + (list).count; item++)

#define list_append(arena, list, other)                                                            \
    list_each (appended_, other)                                                                   \
    list_push(arena, list, *appended_)

#define list_last(list) ((list).items[(list).count - 1])
#define list_sort(list, compare)                                                                   \
    ((list).count > 1 ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef LIST(const char *) text_list;

/* Adds the text unless an equal one is there. */
void text_list_add(struct arena *arena, text_list *list, const char *text);
bool text_list_has(const text_list *list, const char *text);
char *text_list_join(struct arena *arena, const text_list *list, const char *separator);

/* A predicate's answer where it may fail to decide. */
enum answer { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN };

#endif
