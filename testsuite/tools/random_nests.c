/* Usage: random_nests SEED COUNT plain|traced
   Prints a C program of random loop nests. The traced form has the same lines, with every access
   reported to data/nests/trace.h. The plain form prints a checksum for each nest; its arithmetic is
   unsigned, so any order of a reduction gives the same one. The first line of a nest says whether
   it is "affine": free of index arrays and of conditions on data. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool traced, affine, has_pointers;
static int depth;
static const char *const counters[] = {"i", "j", "k"};

static int below(int limit)
{
    return (int)(random() % limit);
}

#define ONE_OF(...)                                                                                \
    ((const char *[]){__VA_ARGS__}[below(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))])

/* Texts come from a ring, which is far longer than one statement needs. */
__attribute__((format(printf, 1, 2))) static const char *text(const char *format, ...)
{
    static char ring[256][2048];
    static unsigned next;
    char *buffer = ring[next++ % 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer, sizeof ring[0], format, arguments);
    va_end(arguments);
    return buffer;
}

struct place {
    const char *name, *text;
};

static struct place scalar(const char *name)
{
    return (struct place){name, name};
}

static struct place element(const char *name, const char *index)
{
    return (struct place){name, text("%s[%s]", name, index)};
}

static const char *get(struct place place)
{
    return traced ? text("GET(%s, %s)", place.name, place.text) : place.text;
}

static const char *set(struct place place, const char *value)
{
    return traced ? text("SET(%s, %s, %s);", place.name, place.text, value)
                  : text("%s = %s;", place.text, value);
}

static const char *counter(void)
{
    return counters[below(depth)];
}

/* Counters stay within 0 to 12, so this stays within 0 to 400. */
static const char *subscript(void)
{
    int shift = below(3) ? 100 : 98 + below(5);
    const char *first = counter(), *second = counter();
    switch (below(affine ? 8 : 14)) {
    case 0:
        return text("%s * %s + %d", ONE_OF("2", "3", "-1", "-2"), first, shift);
    case 1:
        return text("%s * %s + %s + %d", ONE_OF("1", "2", "12", "13", "16"), first, second, shift);
    case 2:
        return text("%s * m + %s + %d", counters[0], depth > 1 ? counters[1] : "0", shift);
    case 8:
        return text("%s[%s] + %d", ONE_OF("shuffled", "repeating"), first, shift);
    case 9:
        return text("%s %s + %d", first, ONE_OF("/ 2", "% 5", "* i"), shift);
    case 10:
        return text("%s * (%s %s 1) / 2 + %s + %d", first, first, ONE_OF("+", "-"), second, shift);
    case 11:
        return text("(%s %s %s ? %s : %s) + %d", first, ONE_OF("<", ">", "<="),
                    ONE_OF("5", "n", "i"), first, ONE_OF("5", "n", "i"), shift);
    case 12:
        return below(2) ? text("(int)(%s * wide + %s) + %d", first, second, shift)
                        : text("%s %s + %d", first,
                               ONE_OF("* half % 7", "+ half + half", "* half / half"), shift);
    case 13:
        return text("%s / (n - 8) * %s + %s %% (n - 8) + %d", first, ONE_OF("(n - 8)", "4", "3"),
                    first, shift);
    default:
        return text("%s + %d", first, shift);
    }
}

static struct place array_element(void)
{
    if (below(3))
        return element(has_pointers && below(3) ? ONE_OF("p", "q") : ONE_OF("A", "B", "C"),
                       subscript());
    const char *row = below(3) ? counters[0] : counter();
    const char *column = below(3) ? counters[depth - 1] : counter();
    int down = below(4) ? 1 : below(3), across = below(4) ? 1 : below(3);
    return element(ONE_OF("M", "N"), text("%s + %d][%s + %d", row, down, column, across));
}

static const char *operand(void)
{
    switch (below(24)) {
    case 0:
        return get(scalar(ONE_OF("s", "t", "g")));
    case 1:
        return text("peek(%s)", subscript());
    case 2:
        return below(3) ? text("mix(%s)", get(array_element())) : "ticket()";
    case 3:
        return below(2) ? counter() : get(element("w", counter()));
    default:
        return below(2) ? get(array_element()) : text("input[%s]", subscript());
    }
}

static const char *expression(void)
{
    const char *left = operand();
    if (below(2))
        return left;
    const char *sign = ONE_OF("+", "* 3u +", "^");
    const char *right = operand();
    return strcmp(left, right) == 0 ? left : text("(%s %s %s)", left, sign, right);
}

static const char *condition(void)
{
    if (!affine && below(2))
        return text("%s & 4", operand());
    const char *left = counter(), *relation = ONE_OF("<", ">", "==", "!=", ">=");
    return text("%s %s %s", left, relation, ONE_OF("3", "6", "i", "n - 2"));
}

/* GCC would fold `x - x` away, and with it a read that the trace still shows. */
static const char *update(struct place place, const char *term)
{
    return set(place,
               text("%s %s mix(%s)", get(place), ONE_OF("+", "+", "-", "^", "|", "*"), term));
}

static const char *scratch_statement(const char *value)
{
    int from = below(4) == 0, to = below(4) ? 13 : 12;
    const char *fill = set(element("w", "x"), text("%s + x", value));
    const char *use = get(element("w", text("12 - %s", counter())));
    return text("{ for (int x = %d; x < %d; x++) %s %s }", from, to, fill,
                set(array_element(), use));
}

/* A row whose ends come from data. The lists keep to what a verdict may assume of them. */
static const char *row_statement(const char *value)
{
    const char *row = counter(), *name = ONE_OF("A", "B", "C");
    if (below(2))
        return text("{ for (int x = rising[%s]; x %s rising[%s + 1]; x++) %s }", row,
                    ONE_OF("<", "<", "<="), row, set(element(name, "x + 100"), value));
    return text("{ for (int x = 0; x %s repeating[%s]; x++) %s }", ONE_OF("<", "<="), row,
                set(element(name, text("%s * 16 + x", row)), value));
}

static const char *statement(void)
{
    const char *value = expression();
    struct place variable = scalar(ONE_OF("s", "t", "t", "g"));
    switch (below(22)) {
    case 0:
        return set(variable, value);
    case 1:
    case 2:
        return update(variable, value);
    case 3:
        return text("{ %s %s }", set(variable, value), set(array_element(), get(variable)));
    case 4:
        return text("{ unsigned v = %s; if (v > %s) %s }", value, get(variable),
                    set(variable, "v"));
    case 5:
        return update(array_element(), value);
    case 6:
        return affine ? scratch_statement(value)
                      : update(element("w", text("repeating[%s]", counter())), value);
    case 7:
        return scratch_statement(value);
    case 8: {
        struct place place = array_element();
        return text("put(&%s, %s, \"%s\");", place.text, value, place.name);
    }
    case 9:
        return text("{ %s %s }", set(element("D", get(scalar("at"))), value),
                    set(scalar("at"), text("%s + 1", get(scalar("at")))));
    case 13:
        return affine ? set(array_element(), value) : row_statement(value);
    case 10:
    case 11:
    case 12: {
        const char *test = condition();
        return text("if (%s) { %s }", test, statement());
    }
    default:
        return set(array_element(), value);
    }
}

static void print_loop(int levels)
{
    const char *name = counters[depth];
    const char *outer = depth && below(3) == 0 ? counters[depth - 1] : NULL;
    const char *low = outer && below(2) ? outer : ONE_OF("0", "0", "1");
    const char *high = outer && low != outer
                           ? outer
                           : ONE_OF("n", "n", "12", "n - 1", "(n < m ? n : m)", "(m & 1 ? n : 9)");
    const char *type = ONE_OF("", "int ");
    int form = below(8);
    if (traced)
        printf("%s ENTER ", *type && form ? "" : set(scalar(name), "0"));
    if (form == 0)
        printf("%s = %s; while (%s < %s) {", name, low, name, high);
    else if (form == 1)
        printf("for (%s%s = %s; %s >= %s; %s--) {", type, name, high, name, low, name);
    else
        printf("for (%s%s = %s; %s %s %s; %s += %d) {", type, name, low, name,
               form == 2 ? "<=" : "<", high, name, form == 3 ? 2 + below(2) : 1);
    puts(traced ? " NEXT" : "");
    depth++;
    if (levels == 1 || below(4) == 0)
        puts(statement());
    if (levels > 1)
        print_loop(levels - 1);
    if (below(3) == 0)
        puts(statement());
    depth--;
    printf("%s }%s\n", form ? "" : text("%s++;", name), traced ? " LEAVE" : "");
}

static void print_nest(int number)
{
    affine = below(3);
    has_pointers = below(3) == 0;
    printf("static unsigned nest%d(int n, int m, unsigned *p, unsigned *q) { /* %s */\n", number,
           affine ? "affine" : "irregular");
    puts("int i = 0, j = 0, k = 0, at = 0; unsigned s = 1, t = 2, w[13];");
    puts("long wide = 1L << 32; unsigned half = 1u << 31;");
    puts("for (int x = 0; x < 13; x++) w[x] = x;");
    print_loop(1 + below(3));
    printf("return %s; }\n", ONE_OF("0", "s", "s + 3 * t + at", "t + w[0] + w[12]", "s + j"));
    const char *stride = ONE_OF("13", "13", "16", "12", "7");
    printf("void run%d(void) { reset(); report(%d, nest%d(12, %s, %s)); }\n", number, number,
           number, stride, ONE_OF("P, Q", "P, Q", "P, P", "P + 1, P", "P, P + 400", "A, Q"));
}

static void print_prologue(void)
{
    puts(traced ? "#include \"trace.h\"" : "#include <stdio.h>");
    puts("unsigned A[400], B[400], C[400], D[8000], P[800], Q[400], M[16][16], N[16][16];\n"
         "unsigned input[400], g;\n"
         "int shuffled[13] = {5, 2, 9, 0, 12, 7, 3, 11, 1, 8, 4, 10, 6};\n"
         "int repeating[13] = {3, 1, 3, 0, 7, 7, 2, 1, 0, 3, 9, 9, 2};\n"
         "int rising[14] = {0, 2, 2, 5, 6, 9, 9, 9, 14, 15, 18, 20, 21, 25};\n"
         "void reset(void), report(int nest, unsigned result);\n"
         "static unsigned mix(unsigned x) { return x * 2654435761u >> 3; }");
    printf("static unsigned peek(int at) { return %s; }\n", get(element("A", "at")));
    printf("static void put(unsigned *to, unsigned value, const char *name) { %s*to = value; }\n",
           traced ? "touch(to, name, 1); " : "");
    printf("static unsigned ticket(void) { static unsigned last; %s return last; }\n",
           set(scalar("last"), text("%s + 1", get(scalar("last")))));
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: random_nests SEED COUNT plain|traced\n", stderr);
        return 2;
    }
    srandom((unsigned)strtoul(argv[1], NULL, 10));
    int count = (int)strtol(argv[2], NULL, 10);
    traced = strcmp(argv[3], "traced") == 0;
    print_prologue();
    for (int number = 0; number < count; number++)
        print_nest(number);
    puts("void (*const nests[])(void) = {");
    for (int number = 0; number < count; number++)
        printf("run%d,\n", number);
    puts("0};");
    return 0;
}
