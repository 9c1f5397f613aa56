/* Gathering facts only reads GCC's data, so after a crash in it the compile can safely go on. */
#include "plugin/plugin.h"

namespace
{

struct sigaction gcc_actions[NSIG];
sigjmp_buf way_out;
volatile sig_atomic_t guarding;
bool catching, failed;

void on_crash(int number)
{
    if (guarding)
        siglongjmp(way_out, 1);
    sigaction(number, &gcc_actions[number], nullptr);
    raise(number);
}

void catch_crashes()
{
    struct sigaction action = {};
    action.sa_handler = on_crash;
    action.sa_flags = SA_NODEFER;
    for (int number : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL})
        sigaction(number, &action, &gcc_actions[number]);
    catching = true;
}

} // namespace

void run_guarded(void (*work)(function *), function *subject)
{
    if (failed || seen_error())
        return;
    if (!catching)
        catch_crashes();
    if (sigsetjmp(way_out, 0) == 0) {
        guarding = true;
        work(subject);
    } else {
        failed = true;
    }
    guarding = false;
}

bool gathering_failed()
{
    return failed;
}
