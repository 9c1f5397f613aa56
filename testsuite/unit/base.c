#include "base/map.h"

#include "testsuite/unit/unit.h"

static void lists_keep_their_items_as_they_grow(void **state)
{
    LIST(int) squares = {0};
    for (int i = 0; i < 5000; i++)
        list_push(*state, squares, i * i);
    int i = 0;
    list_each (square, squares) {
        assert_int_equal(*square, i * i);
        i++;
    }
    assert_int_equal(i, 5000);
}

static void maps_tell_keys_apart(void **state)
{
    struct map numbers = {0}, texts = {0};
    static char values[3000];
    for (int i = 0; i < 3000; i++) {
        *map_at(*state, &numbers, (uint64_t)i << 20) = &values[i];
        *map_at_text(*state, &texts, arena_format(*state, "key %d", i)) = &values[i];
    }
    for (int i = 0; i < 3000; i++) {
        assert_ptr_equal(map_get(&numbers, (uint64_t)i << 20), &values[i]);
        assert_ptr_equal(map_get_text(&texts, arena_format(*state, "key %d", i)), &values[i]);
    }
    assert_null(map_get(&numbers, 1));
    assert_null(map_get_text(&texts, ""));
}

static void text_lists_join_without_repeats(void **state)
{
    text_list names = {0};
    text_list_add(*state, &names, "a");
    text_list_add(*state, &names, "b");
    text_list_add(*state, &names, "a");
    assert_string_equal(text_list_join(*state, &names, ", "), "a, b");
}

RUN_TESTS(TEST(lists_keep_their_items_as_they_grow), TEST(maps_tell_keys_apart),
          TEST(text_lists_join_without_repeats))
