# shellcheck shell=bash
# State that belongs to one thread or process, and the loops that it keeps from a team.

prologue='#define _GNU_SOURCE
#include <ctype.h>
#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
#include <xmmintrin.h>
enum { N = 400000 };
static double x[N], y[N]; static int k[N]; static char text[N][8]; static FILE *file;
static sigjmp_buf back; static sigset_t set; static struct rlimit limit;
static _Thread_local double own; static double *where[N];
#define JUMPER void jump(int number) { siglongjmp(back, number); }
__attribute__((noreturn)) static void die(const char *why) { perror(why); exit(1); }'

# verdict_of BEFORE BODY AFTER: prints the verdict on a loop in main, and what its finding assumes.
verdict_of() {
    printf '%s\nint main(int argc, char **argv) { %s;\n%s %s; }\n%s; return y[9] + k[9]; }\n' \
        "$prologue" "$1" 'for (int i = 0; i < N; i++) { k[i] = k[i] / (i + 3) / (i + 7) % (i + 9);' "$2" "$3" >x.c
    analysed x.c -O0 -w -fopenmp -c >log || fail "$(<log)"
    "$PARADVISE" report --all --format=json x.o |
        jq -r --argjson line $(($(wc -l <<<"$prologue") + 2)) \
            '[(.loops[] | select(.line == $line).parallel),
              (.findings[] | select(.line == $line and .rule == "par-loop").assumes[])] | join(": ")'
}

# Each line: what is printed | before the loop | its body | after it.
assert_verdicts() {
    local wanted before body after got wrong=
    while IFS='|' read -r wanted before body after; do
        got=$(verdict_of "$before" "$body" "$after")
        # shellcheck disable=SC2053 # it is a pattern
        [[ $got == $wanted ]] || wrong+=$'\n'"$before|$body|$after: $got"
    done
    [[ ! $wrong ]] || fail "$wrong"
}

test_errno_counts_only_where_a_loop_may_have_set_it() {
    assert_verdicts <<'END'
assuming*errno*|errno = 0|y[i] = log(x[i])|if (errno) puts("bad")
assuming*errno*||y[i] = log(x[i])|perror("log")
assuming*errno*||y[i] = log(x[i])|printf("%m\n")
assuming*errno*||y[i] = log(x[i])|if (isnan(y[0])) die("log")
assuming*errno*||y[i] = log(x[i])|if (fopen("f", "r")) printf("%d", errno)
assuming*errno*||y[i] = log(x[i])|if (strtol(argv[1], 0, 10) < 0 && errno) puts("bad")
yes||y[i] = x[i] / 3|perror("no loop sets it")
yes||y[i] = log(x[i])|if (!(file = fopen("f", "w"))) { perror("f"); return 1; }
yes||y[i] = log(x[i])|if (write(1, y, 8) != 8) die("write")
yes||y[i] = log(x[i])|errno = 0; k[0] = strtol(argv[1], 0, 10); if (errno) return 2
END
}

test_modes_and_locales_belong_to_one_thread() {
    assert_verdicts <<'END'
assuming*flags*||y[i] = exp(x[i])|k[0] = fetestexcept(FE_OVERFLOW)
assuming*flags*||y[i] = exp(x[i])|k[0] = _mm_getcsr() & 63
assuming*modes*||y[i] = exp(x[i])|fesetround(FE_UPWARD)
assuming*modes*||y[i] = exp(x[i])|_MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON)
yes|_MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); feenableexcept(FE_INVALID)|y[i] = exp(x[i])|
yes|||fesetround(FE_UPWARD); k[0] = fetestexcept(FE_OVERFLOW)
assuming*locale*|uselocale(newlocale(LC_ALL_MASK, "C", 0))|y[i] = atof(text[i])|
yes|uselocale(newlocale(LC_ALL_MASK, "C", 0))|y[i] = exp(x[i])|
yes||y[i] = atof(text[i])|setlocale(LC_ALL, "")
assuming*locale*||y[i] = exp(!isalpha(k[i]))|setlocale(LC_ALL, "")
unknown*||where[i] = &own; y[i] = exp(x[i])|
END
}

test_forks_signals_and_limits_meet_every_team() {
    assert_verdicts <<'END'
assuming*forked*||y[i] = exp(x[i])|if (!fork()) return main(argc, argv)
yes||y[i] = exp(x[i])|if (fork() == 0) { dup2(1, 2); execl("/bin/true", "true", NULL); _exit(1); }
assuming*handler*|JUMPER; signal(SIGALRM, jump)|y[i] = exp(x[i])|
yes|signal(SIGPIPE, SIG_IGN)|y[i] = exp(x[i])|
assuming*signal*||y[i] = exp(x[i])|sigprocmask(SIG_BLOCK, &set, NULL)
assuming*limits*|setrlimit(RLIMIT_NPROC, &limit)|y[i] = exp(x[i])|
yes|setrlimit(RLIMIT_STACK, &limit)|y[i] = exp(x[i])|
END
}

test_fortran_reads_flags_through_its_ieee_modules() {
    cat >x.f90 <<'END'
subroutine take_logs(x, y, raised)
  use ieee_exceptions
  real(8) :: x(400000), y(400000)
  logical :: raised
  do i = 1, 400000
    y(i) = log(x(i))
  end do
#if READS
  call ieee_get_flag(ieee_invalid, raised)
#endif
end
END
    for case in 0:yes 1:assuming; do
        assert_status 0 advise x.f90 -cpp -DREADS="${case%:*}"
        "$PARADVISE" report --all --format=json -o r.json out.o
        assert_json r.json "[.loops[].parallel] == [\"${case#*:}\"]"
    done
}

write_two_files() {
    cat >kernel.c <<'END'
#include <math.h>
static double x[400000], y[400000];
double smooth(void)
{
    for (int i = 0; i < 400000; i++)
        y[i] = sin(x[i]) * cos(x[i]);
    return x[9] = y[7];
}
END
    cat >main.c <<'END'
#include <unistd.h>
double smooth(void);
int main(void) { smooth(); return FORK ? smooth() : 0; }
END
}

test_a_fork_in_another_unit_counts_in_the_report() {
    write_two_files
    assert_status 0 analysed kernel.c main.c -O2 -fopenmp '-DFORK=fork()' -c
    "$PARADVISE" report --format=json -o alone.json kernel.o
    assert_json alone.json '[.loops[].parallel] == ["yes"]'
    "$PARADVISE" report --format=json -o both.json kernel.o main.o
    assert_json both.json '[.loops[].parallel] == ["assuming"] and (.findings[] | select(.rule == "par-loop") |
        any(.assumes[]; contains("forked")) and any(.notes[]; .file == "main.c" and .line == 3))'
}

test_fix_looks_at_the_other_files() {
    write_two_files
    local pair fork wanted option
    for pair in '0:1 patch proved' 'fork():needs --unsafe'; do
        fork=-DFORK=${pair%%:*} wanted=${pair#*:}
        assert_status 0 "$PARADVISE" fix --rules='par-*' kernel.c main.c -- -O2 -fopenmp "$fork"
        assert_has "$OUTPUT" "$wanted"
        jq -n --arg here "$PWD" --arg gcc "$GCC" --arg fork "$fork" '["kernel", "main"] | map({directory: $here,
            file: "\(.).c", arguments: [$gcc, "-O2", "-fopenmp", $fork, "-c", "\(.).c", "-o", "\(.).o"]})' \
            >compile_commands.json
        rm -f main.o
        # With no object, with a plain one, and with one that has a record.
        for option in -w "-fplugin=$PLUGIN" -w; do
            assert_status 0 "$PARADVISE" fix --rules='par-*' kernel.c -p .
            assert_has "$OUTPUT" "$wanted"
            "$GCC" "$option" -O2 "$fork" -c main.c
        done
    done
}

test_a_threads_own_locale_survives_fix() {
    localedef -i de_DE -f ISO-8859-1 ./de_DE || skip "no source of the locale de_DE"
    LOCPATH=$PWD LC_ALL=C "$TOP/testsuite/check-safe" "$DATA/own_locale.c"
}
