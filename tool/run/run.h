#ifndef PARADVISE_TOOL_RUN_H
#define PARADVISE_TOOL_RUN_H

/* `paradvise run`. It returns the program's exit status, or dies of the program's signal. */
int command_run(int argc, char **argv);

#endif
