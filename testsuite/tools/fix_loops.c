/* Usage: fix_loops SEED COUNT
   Prints COUNT random functions, each around one loop or nest, for testsuite/data/fix/compare.c.
   The shapes are those that `paradvise fix` rewrites, and their near misses: subscripts, operators
   and the order of statements are all drawn by chance. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned long long state;

static int below(int limit)
{
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)((state >> 33) % (unsigned)limit);
}

#define ONE_OF(...)                                                                                \
    ((const char *[]){__VA_ARGS__})[below(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

enum memory { RESTRICTED, GLOBAL, OVERLAPPING };

struct kernel {
    const char *type;
    enum memory memory;
    int scalars; /* how many of x and y its statements use */
    bool fixed_reads;
};

static void array(const struct kernel *kernel, int which)
{
    if (kernel->memory == GLOBAL)
        printf("%s_", kernel->type);
    putchar('a' + which);
}

static void element(const struct kernel *kernel, int which, bool stored)
{
    array(kernel, which);
    if (!stored && kernel->fixed_reads && below(3) == 0)
        printf("[%s]", ONE_OF("0", "2", "20", "n / 2", "600 - i", "n - i + 4"));
    else
        printf("[%s]", ONE_OF("i + 2", "i + 2", "i + 2", "i + 2", "i + 1", "i + 3", "i"));
}

static void expression(const struct kernel *kernel, int depth)
{
    if (depth > 0) {
        bool wrapped = depth == 1 && below(4) == 0;
        printf("%s", wrapped ? "(" : "");
        expression(kernel, below(depth));
        printf(" %s ", ONE_OF("+", "+", "-", "*"));
        expression(kernel, below(depth));
        printf("%s", wrapped ? ")" : "");
    } else if (kernel->scalars && below(3) == 0) {
        putchar('x' + below(kernel->scalars));
    } else {
        element(kernel, below(4), false);
    }
}

static void store(const struct kernel *kernel, int arrays)
{
    element(kernel, below(arrays), true);
    printf(" %s ", ONE_OF("=", "=", "=", "+=", "*="));
    expression(kernel, 1 + below(2));
    puts(";");
}

static void statement(const struct kernel *kernel)
{
    printf("        ");
    if (below(12) == 0) {
        printf("if (");
        element(kernel, below(4), false);
        printf(" > 1)\n            ");
    }
    if (kernel->scalars && below(5) < 2) {
        printf("%c %s ", 'x' + below(kernel->scalars), below(8) ? "=" : "+=");
        expression(kernel, below(2));
        puts(";");
    } else {
        store(kernel, 3);
    }
}

static void open_loop(void)
{
    printf("    for (%s) {\n",
           ONE_OF("int i = 0; i < n; i++", "int i = 0; i < n; i++", "int i = 0; i < 301; ++i",
                  "int i = lo; i < n; i++", "i = lo; i < n; i++", "i = 1; i <= n; i += 1",
                  "long i = 0; i < n; i++", "unsigned long i = 2; i < n; i++",
                  "int i = n - 1; i >= lo; i--", "int i = lo; i < n; i += 2",
                  "int i = 0; i < *count; i++", "unsigned long i = 0; i + 2 < n; i++",
                  "int i = lo; i + 1 <= n; i++"));
}

static void mixed_statements(struct kernel *kernel)
{
    kernel->scalars = below(2) ? 0 : 1 + below(2);
    open_loop();
    for (int count = 2 + below(2); count > 0; count--)
        statement(kernel);
    puts("    }");
}

static void fixed_element(struct kernel *kernel)
{
    kernel->fixed_reads = true;
    open_loop();
    printf("        ");
    store(kernel, 1);
    puts("    }");
}

static void wrap_around(struct kernel *kernel)
{
    open_loop();
    printf("        ");
    element(kernel, 0, true);
    printf(" = x %s ", ONE_OF("+", "- y +", "*"));
    element(kernel, 1 + below(3), false);
    printf(";\n%s        x = ", ONE_OF("", "        y = x;\n"));
    expression(kernel, below(2));
    printf(";\n%s    }\n", ONE_OF("", "", "", "        y = x;\n"));
}

static void search(struct kernel *kernel)
{
    const char *term = ONE_OF("[i]", "[i + 1] - 1");
    open_loop();
    printf("        if (");
    array(kernel, 0);
    printf("%s %s x) {\n            x = ", term, ONE_OF(">", "<", ">=", "<="));
    array(kernel, below(8) == 0);
    printf("%s;\n            where = %s;\n        }\n    }\n", term,
           ONE_OF("i", "i", "i + lo", "where + i"));
}

static void search_by_index(struct kernel *kernel)
{
    puts("    where = 1;");
    open_loop();
    printf("        if (");
    array(kernel, 0);
    printf("[where] %s ", ONE_OF(">", "<", ">=", "<="));
    array(kernel, below(8) == 0);
    printf("[%s])\n            where = i;\n    }\n", ONE_OF("i", "i", "i", "i + 1"));
}

static void unrolled(struct kernel *kernel)
{
    int step = 2 + below(4), read = below(2), lead = below(3);
    const char *op = ONE_OF("=", "+=", "*=");
    printf("    for (%s; i += %d) {\n",
           ONE_OF("int i = 0; i < n", "i = lo; i <= n", "i = 0; i + 3 < n", "int i = 0; i < 300"),
           step);
    for (int copy = 0; copy < step; copy++) {
        printf("        ");
        array(kernel, 0);
        printf("[i + %d] %s ", copy + 1, op);
        array(kernel, read);
        printf("[i + %d] * ", copy + lead + (below(20) == 0));
        array(kernel, 0);
        printf("[i + %d];\n", copy + 2);
    }
    puts("    }");
}

static void choice(struct kernel *kernel)
{
    const char *op = ONE_OF("=", "+="), *join = ONE_OF("+", "*", "-");
    open_loop();
    printf("        if (%s)\n", ONE_OF("i < lo + 9", "d[i] > 1", "d[i] == 0"));
    for (int arm = 0; arm < 2; arm++) {
        printf("%s            a[i] %s b[i] %s ", arm ? "        else\n" : "", op, join);
        element(kernel, 1 + below(3), false);
        puts(";");
    }
    puts("    }");
}

static void cell(const struct kernel *kernel, int which)
{
    printf("%s_grid%d[%s][%s]", kernel->type, which,
           ONE_OF("j + 1", "j + 1", "j + 1", "j", "j + 2"),
           ONE_OF("i + 1", "i + 1", "i + 1", "i", "i + 2"));
}

static void nest(struct kernel *kernel)
{
    printf("    for (%s) {\n", ONE_OF("int i = 0; i < rows; i++", "int i = 1; i < rows; i++",
                                      "i = lo; i < rows; i++", "int i = rows; i > 0; i--"));
    printf("%s", ONE_OF("", "", "", "        a[i] = b[i];\n", "        x = b[i];\n"));
    printf("        for (%s) {\n",
           ONE_OF("int j = 0; j < rows; j++", "int j = 1; j < 33; j++",
                  "int j = 0; j < *count % 31; j++", "int j = i; j < rows; j++",
                  "int j = i + 1; j < rows; j++", "int j = 0; j < i; j++", "int j = 0; j <= i; j++",
                  "where = 0; where < 1; where++) for (int j = lo; j < rows; j++"));
    for (int count = 1 + below(2); count > 0; count--) {
        printf("            ");
        cell(kernel, below(2));
        printf(" = ");
        cell(kernel, below(2));
        printf(" %s ", ONE_OF("+", "*", "+ a[i] +", "+ x -", "+ b[j] *"));
        cell(kernel, 1);
        puts(";");
    }
    printf("        }\n%s    }\n", ONE_OF("", "", "        a[i + 1] += 1;\n"));
}

int main(int argc, char **argv)
{
    static void (*const shapes[])(struct kernel *) = {mixed_statements,
                                                      mixed_statements,
                                                      mixed_statements,
                                                      mixed_statements,
                                                      fixed_element,
                                                      wrap_around,
                                                      wrap_around,
                                                      search,
                                                      unrolled,
                                                      choice,
                                                      nest,
                                                      nest,
                                                      nest,
                                                      search_by_index};
    if (argc != 3)
        return 2;
    state = strtoull(argv[1], NULL, 10);
    int count = (int)strtol(argv[2], NULL, 10);
    struct kernel *kernels = calloc(count, sizeof *kernels);
    puts("#include \"kernels.h\"");
    for (int number = 0; number < count; number++) {
        struct kernel *kernel = &kernels[number];
        *kernel = (struct kernel){.type = ONE_OF("float", "double", "unsigned"),
                                  .memory = below(5) ? below(2) : OVERLAPPING};
        printf("\nstatic void kernel%d(", number);
        for (int which = 0; which < 4; which++)
            printf("%s *%s%c, ", kernel->type, kernel->memory == RESTRICTED ? "restrict " : "",
                   'a' + which);
        printf("int lo, int n, int rows, const int *count)\n{\n    %s x = d[0], y = d[1];\n"
               "    int i = -1, where = -1;\n",
               kernel->type);
        shapes[below(sizeof shapes / sizeof *shapes)](kernel);
        printf("    keep(%s);\n}\n", ONE_OF("0, 0, 0, where", "x, y, 0, where", "x, y, i, where"));
    }
    puts("\nconst struct kernel KERNELS[] = {");
    for (int number = 0; number < count; number++)
        printf("    {(entry *)kernel%d, '%c', %d},\n", number, *kernels[number].type,
               kernels[number].memory != RESTRICTED);
    puts("    {0}};");
    free(kernels);
    return 0;
}
