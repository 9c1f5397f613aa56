#include "analysis/source/statement.h"
#include "testsuite/unit/unit.h"

static const struct dialect C = {0}, FREE = {.fortran = true, .line_length = 132},
                            FIXED = {.fortran = true, .fixed_form = true, .line_length = 72};

static struct lexed lex_text(struct arena *arena, const char *text, struct dialect dialect)
{
    text_list lines = lines_split(arena, arena_copy(arena, text), strlen(text), dialect);
    return lex(arena, &lines, dialect);
}

/* The code, with a blank after each token and a '|' for the end of a Fortran statement. */
static void assert_code(const char *text, struct dialect dialect, const char *wanted,
                        int directives)
{
    struct arena *arena = arena_create();
    struct lexed lexed = lex_text(arena, text, dialect);
    text_list words = {0};
    for (const struct token *at = lexed.code.items + 1; at->line != LAST_LINE; at++)
        list_push(arena, words, at->kind == TOKEN_END ? "|" : token_text(arena, at));
    assert_string_equal(text_list_join(arena, &words, " "), wanted);
    assert_int_equal(lexed.directives.count, directives);
    arena_destroy(arena);
}

static void c_hides_nothing_in_comments_or_strings(void **state)
{
    (void)state;
    assert_code("a /* b\r\n c */ \"/*\\\"\" '\"' // d \\\n e\nf", C, "a \"/*\\\"\" '\"' f", 0);
    assert_code("R\"x(\n)\" // \n)x\" 1'000 1e+5", C, "R\"x( 1'000 1e+5", 0);
    assert_code("fo\\ \nr <% a<:0:> %> v<::t>", C, "for { a [ 0 ] } v < :: t >", 0);
    assert_code("%:pragma omp /*\n*/ simd\n_Pragma(\"GCC ivdep\") a # b", C, "a # b", 2);
}

static void fortran_joins_and_parts_statements(void **state)
{
    (void)state;
    assert_code("A = 'x!;' // &  ! c\n\n  & 1.EQ.2; B&\n&C = 1.d0", FREE,
                "a = 'x!;' / / 1 .eq. 2 | bc = 1.d0 |", 0);
    assert_code("!$omp parallel &\n!$omp& do\n!$ x = 1\n!$ompx\ny", FREE, "y |", 2);
    assert_code("C x\n 1 0  DO20I=1,\n     !N\n\tDO20I=1.5\n\t1+X", FIXED,
                "10 do 20 i = 1 , n | do20i = 1.5 + x |", 0);
}

static int last_line_of_loop(const char *text, struct dialect dialect)
{
    struct arena *arena = arena_create();
    struct lexed lexed = lex_text(arena, text, dialect);
    const struct token *last = statement_loop_last(lexed.code.items + 1);
    int line = last ? last->line : 0;
    arena_destroy(arena);
    return line;
}

static void a_loop_ends_with_its_statement(void **state)
{
    (void)state;
    assert_int_equal(last_line_of_loop("for (;;)\nif (a) b;\nelse do c;\nwhile (d);\ne;", C), 4);
    assert_int_equal(last_line_of_loop("while (a) {\n'}';\n}\nb;", C), 3);
    assert_int_equal(last_line_of_loop("for (;;) {\na;", C), 0);
    assert_int_equal(last_line_of_loop("do\ndo 1 i=1,2\ndo 1 j=1,2\n1 a=1\nenddo\nend do", FREE),
                     5);
}

/* Under the sanitizers. Positions must rise, since tokens are found by bisection. */
static void any_text_gives_tokens_in_order(void **state)
{
    (void)state;
    static const char *const parts[] = {
        "\n",  "\n", "\r", "\\", " ", "     ", "\t", "/*",      "*/",  "//",  "\"",   "'",
        "R\"", "(",  ")",  "#",  "&", "!",     "!$", "!$omp ",  "do",  "end", "1",    ";",
        ",",   "=",  ":",  "x",  ".", "{",     "}",  "_Pragma", "for", "if",  "else", "try"};
    uint32_t random = 1;
    for (int round = 0; round < 20000; round++) {
        struct arena *arena = arena_create();
        text_list chosen = {0};
        for (int i = 0; i < 24; i++) {
            random = random * 1664525 + 1013904223;
            list_push(arena, chosen, parts[(random >> 16) % COUNT_OF(parts)]);
        }
        struct lexed lexed = lex_text(arena, text_list_join(arena, &chosen, ""),
                                      round % 3 == 0   ? C
                                      : round % 3 == 1 ? FREE
                                                       : FIXED);
        for (const struct token *at = lexed.code.items + 1; at->line != LAST_LINE; at++) {
            assert_true(at[-1].line < at->line ||
                        (at[-1].line == at->line && at[-1].column <= at->column));
            const struct token *last = statement_loop_last(at);
            assert_true(!last || (last >= at && last->line != LAST_LINE));
        }
        arena_destroy(arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(c_hides_nothing_in_comments_or_strings),
        cmocka_unit_test(fortran_joins_and_parts_statements),
        cmocka_unit_test(a_loop_ends_with_its_statement),
        cmocka_unit_test(any_text_gives_tokens_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
