/* A signal for the whole process group, as from Ctrl-C, reaches the program by itself, and one for
   the launcher alone must be relayed. They look alike, so a third process in the group, the
   witness, keeps its signals pending and is asked whether it got the same one. */
#include "tool/run/child.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Forks a process that dies with this one, and gives each side its end of a channel. */
static pid_t fork_with_channel(int *channel)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    pid_t pid = fork();
    close(ends[pid != 0]);
    *channel = ends[pid == 0];
    if (pid == 0)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    return pid;
}

static _Noreturn void bear_witness(int channel)
{
    close_range(0, channel - 1, 0);
    close_range(channel + 1, ~0U, 0);
    for (int number; recv(channel, &number, sizeof number, 0) == sizeof number;) {
        sigset_t asked;
        sigemptyset(&asked);
        sigaddset(&asked, number);
        bool seen = sigtimedwait(&asked, NULL, &(struct timespec){0}) == number;
        send(channel, &seen, sizeof seen, MSG_NOSIGNAL);
    }
    _exit(0);
}

bool child_fork(struct child *child, char **command, char **environment)
{
    static const int own[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigfillset(&child->relayed);
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        sigdelset(&child->relayed, own[i]);
    sigset_t inherited;
    sigprocmask(SIG_BLOCK, &child->relayed, &inherited);
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL); /* ignoring it would lose the exit status */

    child->witness = fork_with_channel(&child->witness_channel);
    if (child->witness == 0)
        bear_witness(child->witness_channel);
    child->pid = child->witness < 0 ? -1 : fork_with_channel(&child->channel);
    if (child->pid != 0)
        return child->pid > 0;

    char go;
    if (recv(child->channel, &go, 1, 0) != 1)
        _exit(127);
    signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &inherited, NULL);
    execvpe(command[0], command, environment);
    int error = errno;
    send(child->channel, &error, sizeof error, MSG_NOSIGNAL);
    _exit(127);
}

int child_release(struct child *child)
{
    /* A pipe must close when the program closes it. */
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int file = STDIN_FILENO; file <= STDOUT_FILENO; file++)
        if (fcntl(file, F_GETFD) == 0) /* or else it was closed, and is now one of ours */
            dup2(nothing, file);
    if (nothing > STDOUT_FILENO)
        close(nothing);

    int error = 0;
    send(child->channel, "", 1, MSG_NOSIGNAL);
    recv(child->channel, &error, sizeof error, 0);
    close(child->channel);
    return error;
}

static void relay(const struct child *child, const siginfo_t *signal)
{
    int number = signal->si_signo;
    bool from_us = signal->si_code == SI_USER && signal->si_pid == getpid(), seen = false;
    if (number == SIGCHLD || from_us) /* such as SIGXFSZ, for a profile that is too large */
        return;
    send(child->witness_channel, &number, sizeof number, MSG_NOSIGNAL);
    recv(child->witness_channel, &seen, sizeof seen, 0);
    if (seen && getpgid(child->pid) == getpgrp())
        return;
    if (signal->si_pid == child->pid) /* it was meant for the program's parent */
        return;
    if (signal->si_code == SI_QUEUE)
        sigqueue(child->pid, number, signal->si_value);
    else
        kill(child->pid, number);
}

bool child_wait(struct child *child, uint64_t ns, siginfo_t *end)
{
    siginfo_t signal;
    if (sigtimedwait(&child->relayed, &signal, &(struct timespec){0, (long)ns}) > 0)
        relay(child, &signal);
    end->si_pid = 0;
    return waitid(P_PID, child->pid, end, WEXITED | WNOHANG | WNOWAIT) != 0 || end->si_pid != 0;
}

double child_reap(struct child *child)
{
    struct rusage usage = {0};
    wait4(child->pid, NULL, 0, &usage);
    kill(child->witness, SIGKILL);
    waitpid(child->witness, NULL, 0);
    close(child->witness_channel);
    return (double)usage.ru_stime.tv_sec + (double)usage.ru_stime.tv_usec / 1e6;
}

int child_mimic(const siginfo_t *end)
{
    if (end->si_code == CLD_EXITED)
        return end->si_status;
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, end->si_status);
    prctl(PR_SET_DUMPABLE, 0); /* our core must not replace the program's */
    signal(end->si_status, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    raise(end->si_status);
    return 128 + end->si_status;
}
