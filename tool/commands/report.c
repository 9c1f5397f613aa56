/* The command line of `paradvise report`. */
#include "tool/commands/commands.h"
#include "tool/commands/produce.h"
#include "tool/common/console.h"
#include "tool/format/format.h"

#include <getopt.h>
#include <glib.h>
#include <string.h>

enum { MOST_CPUS = 1 << 20 };

static void print_help(void)
{
    puts("Usage: paradvise report [OPTION...] FILE...\n"
         "Ranks the advice in objects, archives, programs, shared libraries or a profile.\n"
         "A compile_commands.json stands for the objects that it lists. Nothing is executed.\n\n"
         "Options:\n"
         "  --format=FORMAT  one of the formats below; the default is text\n"
         "  -o, --output=OUT write to OUT instead of standard output\n"
         "  --all            every finding, not just the worthwhile ones\n"
         "  --rules=LIST     choose rules, as in 'vec-*,par-*,-vec-cost-model'\n"
         "  --cpus=N         predict a profile's gains for N CPUs, not for those of its run\n"
         "  --baseline=JSON  compare with an earlier JSON report\n\n"
         "Formats:");
    for (const struct format *format = formats; format->name; format++)
        printf("  %-9s %s\n", format->name, format->summary);
    puts("\nExit status: 0 done, 1 a regression from the baseline, 2 bad usage or input.");
}

int command_report(int argc, char **argv)
{
    static const struct option options[] = {{"format", required_argument, NULL, 'f'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"all", no_argument, NULL, 'a'},
                                            {"rules", required_argument, NULL, 'r'},
                                            {"baseline", required_argument, NULL, 'b'},
                                            {"cpus", required_argument, NULL, 'c'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    struct report_request request = {.stream = stdout};
    gint64 cpus;
    for (int option; (option = getopt_long(argc, argv, ":o:h", options, NULL)) != -1;) {
        switch (option) {
        case 'f':
            request.format = optarg;
            break;
        case 'o':
            request.output = strcmp(optarg, "-") == 0 ? NULL : optarg;
            break;
        case 'a':
            request.all = true;
            break;
        case 'r':
            request.rules = optarg;
            break;
        case 'b':
            request.baseline = optarg;
            break;
        case 'c':
            if (!g_ascii_string_to_signed(optarg, 10, 1, MOST_CPUS, &cpus, NULL))
                return complain("--cpus takes a number from 1 to %d, not '%s'", MOST_CPUS, optarg);
            request.cpus = (int)cpus;
            break;
        case 'h':
            print_help();
            return 0;
        default:
            return complain_of_option(option, argv);
        }
    }
    if (optind == argc)
        return complain("report needs an object, archive, program, shared library or profile; "
                        "see 'paradvise report --help'");
    request.inputs = (text_list){(const char **)argv + optind, argc - optind, argc - optind};
    return report_produce(&request);
}
