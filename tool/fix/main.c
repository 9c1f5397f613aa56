/* The program that `paradvise` starts for the two commands that make patches. */
#include "tool/fix/options.h"

#include <string.h>

int main(int argc, char **argv)
{
    return strcmp(argv[0], "tune") == 0 ? command_tune(argc, argv) : command_fix(argc, argv);
}
