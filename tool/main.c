/* The paradvise command: finds the subcommand and hands over. */
#include "tool/commands/commands.h"
#include "tool/common/console.h"
#include "tool/common/installed.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* `fix` and `tune` are a program of its own, so that no other command pays for loading libclang. */
static int command_fix(int argc, char **argv)
{
    (void)argc;
    const char *program = installed_path("lib/paradvise/paradvise-fix");
    execv(program, argv);
    return complain("cannot start %s: %s", program, strerror(errno));
}

static const struct command {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"report", "rank the advice in objects, libraries, programs or a profile", command_report},
    {"run", "run a program, and rank the advice by the time it would save", command_run},
    {"build", "run any build with the plugin on, and rank its advice", command_build},
    {"tune", "make a project faster with patches and flags, and prove it", command_fix},
    {"fix", "print or apply patches that are proved to work", command_fix},
    {"explain", "describe a rule, or list the rules", command_explain},
};

static void print_help(FILE *out)
{
    fputs("Usage: paradvise COMMAND [OPTION...] [ARGUMENT...]\n"
          "Says what keeps a C, C++ or Fortran program from using the whole machine.\n\n"
          "Commands:\n",
          out);
    for (int i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\nOptions:\n"
          "  --help     this text; 'paradvise COMMAND --help' describes one command\n"
          "  --version  the version\n\n"
          "For advice while compiling:  gcc -fplugin=paradvise.so -O3 -c FILE\n",
          out);
}

static int dispatch(int argc, char **argv)
{
    if (argc == 0) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(*argv, "--help") == 0 || strcmp(*argv, "-h") == 0 || strcmp(*argv, "help") == 0) {
        if (argc > 1)
            return dispatch(2, (char *[]){argv[1], "--help", NULL});
        print_help(stdout);
        return 0;
    }
    if (strcmp(*argv, "--version") == 0) {
        puts("paradvise " PARADVISE_VERSION);
        return 0;
    }
    for (int i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(*argv, commands[i].name) == 0)
            return commands[i].run(argc, argv);
    return complain("unknown %s '%s'; 'paradvise --help' lists them",
                    **argv == '-' ? "option" : "command", *argv);
}

int main(int argc, char **argv)
{
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0)
        return complain("cannot write to standard output: %s", strerror(errno));
    return status;
}
