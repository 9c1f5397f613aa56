/* What the three parts of `paradvise build` agree on.

   command.c starts the build with intercept.c preloaded into every process. When one of those is a
   compiler driver or ccache, the library replaces it, before its main, with wrapper.c, which logs
   the call, adds the plugin and starts the driver again. So a compiler is caught however it is
   named, PATH is untouched, and no build system can store the path of a wrapper. */
#ifndef PARADVISE_PROTOCOL_H
#define PARADVISE_PROTOCOL_H

/* The path of the paradvise command. The wrapper unsets it, so nothing is caught twice. */
#define BUILD_COMMAND_VARIABLE "PARADVISE_BUILD_COMMAND"
#define BUILD_LOG_VARIABLE "PARADVISE_BUILD_LOG"
#define BUILD_OPTIONS_VARIABLE "PARADVISE_BUILD_OPTIONS" /* for the plugin, between spaces */
/* Optional, and also between spaces: flags to add to every compile and link, and those for a
   Fortran compiler alone. With them, a link is not stripped. */
#define BUILD_FLAGS_VARIABLE "PARADVISE_BUILD_FLAGS"
#define BUILD_FORTRAN_FLAGS_VARIABLE "PARADVISE_BUILD_FORTRAN_FLAGS"

/* The wrapper is called as: paradvise build WRAPPER_OPTION PROGRAM ARGV0 ARGUMENT... */
#define WRAPPER_OPTION "--wrap-compiler"

/* The log has a line per call, of fields that g_strescape has encoded, between tabs:
     LOG_CALL, the folder, the compiler, its arguments...
     LOG_UNSERVED, why the plugin could not be added */
#define LOG_CALL "call"
#define LOG_UNSERVED "unserved"

/* argv starts at PROGRAM. Returns only if the compiler cannot be started. */
int wrap_compiler(char **argv);

#endif
