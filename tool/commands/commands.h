/* The subcommands. Each takes its own name as argv[0], and returns the exit status. */
#ifndef PARADVISE_COMMANDS_H
#define PARADVISE_COMMANDS_H

int command_build(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_report(int argc, char **argv);
/* It returns the program's exit status, or dies of the program's signal. */
int command_run(int argc, char **argv);

#endif
