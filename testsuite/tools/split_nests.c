/* Usage: split_nests SEED COUNT
   Writes random programs that are each spread over kernels.c, helpers.c and callers.c, with split.h
   for their declarations. A kernel is one loop. Its callers come by their pointers in many ways,
   some of which overlap, and its callees keep state, or reach further than they should. With
   -DTRACED every access is reported to data/nests/trace.h. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static FILE *header, *kernels, *helpers, *callers;
static int program, helper_count;

static int below(int limit)
{
    return (int)(random() % limit);
}

/* Mostly 0, which is the harmless choice. */
static int slip(void)
{
    return below(6) ? 0 : 1 + below(2);
}

#define ONE_OF(...)                                                                                \
    ((const char *[]){__VA_ARGS__}[below(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))])

/* An @ stands for the program's number. Texts come from a ring. */
__attribute__((format(printf, 1, 2))) static const char *text(const char *format, ...)
{
    static char ring[128][1024];
    static unsigned next;
    char raw[512], *result = ring[next++ % 128], *end = result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    for (const char *at = raw; *at; at++)
        end += *at == '@' ? sprintf(end, "_%d", program) : sprintf(end, "%c", *at);
    return result;
}

#define PUT(file, ...) fprintf(file, "%s\n", text(__VA_ARGS__))

/* Defines a function in helpers.c, often behind another that forwards to it. Returns what to call.
 */
static const char *helper(const char *parameters, const char *names, const char *body)
{
    const char *name = text("help@_%d", helper_count++);
    PUT(header, "unsigned %s(%s);", name, parameters);
    PUT(helpers, "unsigned %s(%s) { %s }", name, parameters, body);
    switch (below(7)) {
    case 0:
        return helper(parameters, names, text("return %s(%s);", name, names));
    case 1:
        PUT(header, "unsigned %s_again(int depth, %s);", name, parameters);
        PUT(callers,
            "unsigned %s_again(int depth, %s) { return depth ? %s_again(depth - 1, %s) : %s(%s); }",
            name, parameters, name, names, name, names);
        return helper(parameters, names, text("return %s_again(2, %s);", name, names));
    case 2:
        PUT(header, "extern unsigned (*%s_hook)(%s);", name, parameters);
        PUT(callers, "unsigned (*%s_hook)(%s) = %s;", name, parameters, name);
        return text("%s_hook", name);
    default:
        return name;
    }
}

static const char *any_array(void)
{
    return ONE_OF("y", "y", "z", "s->v", "shared@", "x");
}

/* A value for `sum`. */
static const char *reading(void)
{
    switch (below(9)) {
    case 0:
        return text("%s(i)", helper("int k", "k",
                                    slip() ? "SET(calls, calls@, GET(calls, calls@) + 1); return k;"
                                           : "return k * 3;"));
    case 1:
        return text("%s(&%s[i])",
                    helper("const unsigned *p", "p", text("return GET(m, p[%d]);", slip())),
                    any_array());
    case 2:
        return text("%s(s, i)",
                    helper("struct pair *p, int k", "p, k",
                           text("return GET(m, p->%s[k + %d]);", ONE_OF("v", "v", "u"), below(3))));
    case 3:
        return text("%s(i)",
                    helper("int k", "k", text("return GET(m, shared@[k + %d]);", below(3))));
    case 4:
        return text("%s(i)", helper("int k", "k",
                                    text("for (int j = %d; j < 3; j++) SET(work, work@[j], k + j); "
                                         "return GET(work, work@[0]) + GET(work, work@[2]);",
                                         slip())));
    case 5:
        return text("%s(i)",
                    helper("int k", "k",
                           text("unsigned *p = %s; SET(own, *(unsigned *)p, k); return *p;",
                                slip() ? "cached()" : "fresh()")));
    default:
        return text("GET(m, %s[i + %d])", any_array(), below(2) * below(3));
    }
}

static void scratch(void)
{
    const char *fill =
        helper("unsigned *p, int k", "p, k",
               text("for (int j = %d; j < 4; j++) %sSET(tmp, p[j], k + j%s); return 0;", slip(),
                    slip() ? "if (k % 3 == 0) " : "", slip() ? " + GET(tmp, p[3])" : ""));
    PUT(kernels, "%s%s(tmp, i);", slip() ? "if (i % 2 == 0) " : "", fill);
    PUT(kernels, "sum += %s;",
        below(2) ? text("GET(tmp, tmp[%d])", below(4))
                 : text("%s(tmp)",
                        helper("unsigned *p", "p", text("return GET(tmp, p[%d]);", below(4)))));
}

static const char *writing(void)
{
    int width = 1 + below(3);
    switch (below(7)) {
    case 0:
        return text(
            "%s(&x[%d * i], sum);",
            helper("unsigned *p, unsigned v", "p, v",
                   text("for (int j = 0; j < %d; j++) SET(m, p[j], v); return 0;", width + slip())),
            width);
    case 1:
        return text("%s(x, i, sum);", helper("unsigned *p, int k, unsigned v", "p, k, v",
                                             text("SET(m, p[%s], v + GET(m, p[k + %d])); return 0;",
                                                  slip() ? "k / 2" : "k", slip())));
    case 2:
        return text("%s(x + i * w, w + %d);",
                    helper("unsigned *p, int n", "p, n",
                           "for (int j = 0; j < n; j++) SET(m, p[j], j); return 0;"),
                    slip());
    case 3:
        return text("%s(s, i);",
                    helper("struct pair *p, int k", "p, k",
                           text("SET(m, p->u[k], GET(m, p->v[k + %d])); return 0;", below(2))));
    case 4:
        return "SET(m, s->u[i], sum);";
    default:
        return "SET(m, x[i], sum);";
    }
}

static void kernel(void)
{
    const char *parameters = "unsigned *x, unsigned *y, unsigned *z, struct pair *s, int n, int w";
    PUT(header, "extern unsigned calls@, work@[3], *shared@; void kernel@(%s);", parameters);
    PUT(helpers, "unsigned calls@, work@[3];");
    PUT(kernels, "void kernel@(%s) { unsigned tmp[4];", parameters);
    PUT(kernels, "ENTER for (int i = 0; i < n; i++) { NEXT unsigned sum = 0;");
    for (int terms = below(3); terms >= 0; terms--)
        PUT(kernels, "sum += %s;", reading());
    if (below(5) == 0)
        scratch();
    PUT(kernels, "%s } LEAVE }", writing());
}

/* New memory, or now and then a pointer into what `earlier` has, by a way that hides it. */
static const char *pointer(const char *earlier)
{
    if (!earlier || below(7)) {
        const char *name = text("table@_%d", helper_count++);
        PUT(helpers, "unsigned %s[SIZE];", name);
        PUT(header, "extern unsigned %s[SIZE];", name);
        return ONE_OF(name, name, "fresh()", "fresh()", "aligned()", "make_pair()->u",
                      "calloc(SIZE, 4)", below(4) ? name : "cached()");
    }
    const char *same = text("%s + %d", earlier, below(3));
    const char *name = text("hide@_%d", helper_count++);
    const char *way = ONE_OF(
        "return p;", "static unsigned *kept; kept = p; return kept;",
        "return (unsigned *)(unsigned long)p;",
        "static volatile unsigned long bits; bits = (unsigned long)p; return (unsigned *)bits;",
        "struct pair a = {0, p}, b; memcpy(&b, &a, sizeof a); return b.v;",
        "union { unsigned long bits; unsigned *p; } u = {(unsigned long)p}; return u.p;",
        "unsigned *q; copy_bytes(&q, &p, sizeof p); return q;",
        "unsigned *rows[3]; for (int j = 0; j < 3; j++) rows[j] = p; return rows[one];",
        "struct pair *a = make_pair(); a->v = p; a = realloc(a, 64); return a->v;",
        "return one ? p : fresh();", "return last_of(1, p);", "return memset(p, 0, 4);",
        "char t[32]; sprintf(t, \"%lu\", (unsigned long)p); return (void *)atol(t);");
    PUT(header, "unsigned *%s(unsigned *p);", name);
    PUT(helpers, "unsigned *%s(unsigned *p) { %s }", name, way);
    return below(3) ? text("%s(%s)", name, same) : same;
}

static void caller(void)
{
    const char *arguments = "unsigned *x, unsigned *y, unsigned *z, struct pair *s";
    PUT(header, "void enter@(%s), run@(void);", arguments);
    PUT(helpers, "void enter@(%s) { %s }", arguments,
        text("%s", ONE_OF("kernel@(x, y, z, s, 9, 2);",
                          "kernel@(x, y, z, s, 9, 2); kernel@(y, x, z, s, 9, 2);",
                          "void (*volatile go)() = kernel@; go(x, y, z, s, 9, 3);",
                          "for (int t = 0; t < 2; t++) { kernel@(x, y, z, s, 9, 1); unsigned *old "
                          "= x; x = y; y = old; }")));
    bool is_initialized = below(4) == 0;
    PUT(callers, "unsigned start@[SIZE], *shared@ = start@;");
    PUT(callers, "void run@(void) { unsigned *x = %s;",
        is_initialized && slip() ? "start@" : pointer(NULL));
    PUT(callers, "unsigned *y = %s, *z = %s;", pointer("x"), pointer(ONE_OF("x", "y")));
    PUT(callers, "struct pair local = {%s, 0}, *s = %s;", pointer("y"),
        ONE_OF("&local", "make_pair()"));
    PUT(callers, "if (!s->v || %d) s->v = %s;", below(2), pointer(ONE_OF("x", "s->u")));
    if (!is_initialized)
        PUT(callers, "shared@ = %s;", pointer(ONE_OF("x", "s->u")));
    PUT(callers, "%s }", ONE_OF("enter@(x, y, z, s);", "kernel@(x, y, z, s, 8, 2);"));
}

static void prologue(void)
{
    fputs("#pragma once\n#include <stdarg.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include "
          "<string.h>\n"
          "#ifndef TRACED\n#define ENTER\n#define NEXT\n#define LEAVE\n#define GET(name, place) "
          "(place)\n"
          "#define SET(name, place, value) ((place) = (value))\n#endif\n"
          "enum { SIZE = 64 }; extern int one; struct pair { unsigned *u, *v; } *make_pair(void);\n"
          "unsigned *fresh(void), *aligned(void), *cached(void), *last_of(int count, ...);\n"
          "void copy_bytes(void *to, const void *from, size_t count);\n",
          header);
    FILE *files[] = {kernels, helpers, callers};
    for (int i = 0; i < 3; i++)
        fputs("#include \"split.h\"\n", files[i]);
    fputs("int one = 1;\n"
          "unsigned *fresh(void) { unsigned *p = calloc(SIZE, 4); if (!p) abort(); return p; }\n"
          "unsigned *aligned(void) { return (unsigned *)(((unsigned long)calloc(SIZE + 16, 4) + "
          "63) & -64); }\n"
          "unsigned *cached(void) { static unsigned *p; return p ? p : (p = fresh()); }\n"
          "struct pair *make_pair(void) { struct pair *p = malloc(sizeof *p); p->u = fresh(); p->v "
          "= fresh(); return p; }\n"
          "unsigned *last_of(int count, ...) { va_list list; va_start(list, count); unsigned *p = "
          "va_arg(list, unsigned *); va_end(list); return p; }\n"
          "void copy_bytes(void *to, const void *from, size_t count) { while (count--) ((char "
          "*)to)[count] = ((const char *)from)[count]; }\n",
          callers);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return fputs("usage: split_nests SEED COUNT\n", stderr), 2;
    srandom((unsigned)strtoul(argv[1], NULL, 10));
    int count = (int)strtol(argv[2], NULL, 10);
    header = fopen("split.h", "w");
    kernels = fopen("kernels.c", "w");
    helpers = fopen("helpers.c", "w");
    callers = fopen("callers.c", "w");
    if (!header || !kernels || !helpers || !callers)
        return perror("split_nests"), 1;
    prologue();
    for (program = 0; program < count; program++) {
        helper_count = 0;
        kernel();
        caller();
    }
    fputs("int main(void) {\n", callers);
    for (program = 0; program < count; program++)
        PUT(callers, "run@();");
    fputs("}\n", callers);
    return 0;
}
