/* A fault, an overflow of the stack or a failed assertion, in our code or in GCC's code that we
   call, leaves the work and returns to the compile. That is safe for work that only reads. */
#include "plugin/plugin.h"

template struct hook_opener<&diagnostic_state::INTERNAL_ERROR_MEMBER>;

namespace
{

const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP};

struct sigaction gcc_actions[NSIG];
sigjmp_buf *volatile way_out;
bool catching, failed;

/* A crash of GCC's own reaches its handler as this one returns, on the ordinary stack. */
void on_crash(int number)
{
    if (way_out)
        siglongjmp(*way_out, number);
    sigaction(number, &gcc_actions[number], nullptr);
    raise(number);
}

/* GCC calls this before it prints an internal error and exits. */
void on_internal_error(diagnostic_state *, const char *, va_list *)
{
    siglongjmp(*way_out, SIGABRT);
}

void catch_crashes()
{
    static char spare_stack[128 << 10];
    const stack_t stack = {spare_stack, 0, sizeof spare_stack};
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_handler = on_crash;
    action.sa_flags = SA_ONSTACK;
    for (int number : crashes)
        sigaction(number, &action, &gcc_actions[number]);
    catching = true;
}

void unblock(int number)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, number);
    sigprocmask(SIG_UNBLOCK, &blocked, nullptr);
}

} // namespace

bool survives(const std::function<void()> &work)
{
    if (!catching)
        catch_crashes();
    /* A diagnostic that is cut short leaves a lock and an open group behind. */
    unsigned char diagnostics[sizeof *global_dc];
    memcpy(diagnostics, static_cast<void *>(global_dc), sizeof diagnostics);
    auto *const gcc_hook = internal_error_hook();
    sigjmp_buf *const outer = way_out;
    sigjmp_buf here;
    int crash = sigsetjmp(here, 0);
    if (crash) {
        unblock(crash);
        memcpy(static_cast<void *>(global_dc), diagnostics, sizeof diagnostics);
    } else {
        way_out = &here;
        internal_error_hook() = on_internal_error;
        work();
    }
    internal_error_hook() = gcc_hook;
    way_out = outer;
    return !crash;
}

void run_guarded(const std::function<void()> &work)
{
    if (!failed && !seen_error() && !survives(work))
        failed = true;
}

bool gathering_failed()
{
    return failed;
}

void drop_guard()
{
    for (int number : crashes)
        signal(number, SIG_DFL);
}
