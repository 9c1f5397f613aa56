/* A process's life under the launcher: attaching to the shared memory, forking and leaving. If any
   step fails, `shared` stays null and every wrapper only forwards. */
#include "runtime/abi/kernel.h"
#include "runtime/core/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* ThreadSanitizer would report our hand-overs as races, so its programs are only sampled. */
__attribute__((weak, visibility("default"))) void __tsan_init(void);

struct shared *shared;
uint32_t this_process;
static int64_t clock_offset;

uint64_t moment_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000ULL + now.tv_nsec - clock_offset;
}

uint32_t text_add(const char *text)
{
    size_t size = strnlen(text, PATH_MAX) + 1;
    if (shared->text_size >= TEXT_BYTES)
        return 0;
    uint32_t at = atomic_fetch_add(&shared->text_size, size);
    if (at + size > TEXT_BYTES)
        return 0;
    memcpy(shared->texts + at, text, size - 1);
    return at;
}

int slot_claim(_Atomic uint8_t *lives, int count)
{
    for (int slot = 0; slot < count; slot++) {
        uint8_t life = atomic_load_explicit(&lives[slot], memory_order_relaxed);
        if (life == LIFE_FREE && atomic_compare_exchange_strong(&lives[slot], &life, LIFE_CLAIMED))
            return slot;
    }
    return -1;
}

void process_set_rank(int rank)
{
    if (shared)
        shared->processes[this_process].rank = rank;
}

void process_detail(const char *key, const char *value)
{
    uint32_t index = shared ? shared->detail_count++ : MAX_DETAILS;
    if (index >= MAX_DETAILS)
        return;
    shared->details[index].key = text_add(key);
    shared->details[index].value = text_add(value);
    shared->details[index].process = this_process;
}

void *process_table(const char *name, size_t size)
{
    process_start();
    if (!shared || size > TABLE_BYTES)
        return NULL;
    uint64_t offset = atomic_fetch_add(&shared->table_size, (size + 127) & -128);
    uint32_t index = shared->table_count++;
    if (offset + size > TABLE_BYTES || index >= MAX_TABLES)
        return NULL;
    struct table_entry *table = &shared->tables[index];
    table->name = text_add(name);
    table->offset = offset;
    table->size = size;
    table->process = this_process;
    return shared->table_bytes + offset;
}

/* Records the variables that set the number of threads, or their CPUs. */
static void record_settings(void)
{
    static const char *const names[] = {"OMP_NUM_THREADS",       "OMP_PLACES",
                                        "OMP_PROC_BIND",         "OMP_NESTED",
                                        "OMP_MAX_ACTIVE_LEVELS", "GOMP_CPU_AFFINITY",
                                        "OPENBLAS_NUM_THREADS",  "MKL_NUM_THREADS",
                                        "BLIS_NUM_THREADS",      "SLURM_CPU_BIND_TYPE",
                                        "SLURM_CPUS_PER_TASK",   "OMPI_MCA_orte_bound_at_launch"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        if (value)
            process_detail(names[i], value);
    }
}

static bool register_process(uint32_t program)
{
    uint32_t parent = this_process;
    this_process = shared->process_count++;
    if (this_process >= MAX_PROCESSES) {
        shared->lost[LOST_PROCESSES]++;
        shared = NULL;
        return false;
    }
    struct process *process = &shared->processes[this_process];
    process->pid = getpid();
    process->rank = parent ? shared->processes[parent].rank : -1;
    process->parent = parent;
    process->program = program;
    process->started = moment_now();
    process->clock_offset = clock_offset;
    process->ready = true;
    return true;
}

static void restart_in_child(void)
{
    int saved_errno = errno;
    this_thread = NULL;
    if (shared) {
        clock_offset = kernel_clock_offset();
        if (register_process(shared->processes[this_process].program))
            threads_restart_in_child();
    }
    errno = saved_errno;
}

/* The path names a descriptor of the launcher, whose process id may since have been reused: hence
   the cookie. */
static struct shared *attach(void)
{
    const char *setting = getenv(SHARED_VARIABLE);
    char *path = NULL;
    uint64_t cookie = setting ? strtoull(setting, &path, 16) : 0, found = 0;
    struct stat status;
    if (!path || *path++ != ':' || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (size_t)status.st_size < sizeof(struct shared))
        return NULL;
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return NULL;
    void *memory = MAP_FAILED;
    if (pread(file, &found, sizeof found, 0) == sizeof found && found == cookie)
        memory = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, status.st_size, MADV_DONTDUMP);
    return memory;
}

__attribute__((constructor)) void process_start(void)
{
    static atomic_bool started;
    if (started || atomic_exchange(&started, true))
        return;
    int saved_errno = errno;
    next_resolve_all();
    clock_offset = kernel_clock_offset();
    shared = __tsan_init ? NULL : attach();
    char program[PATH_MAX] = "";
    if (shared && readlink("/proc/self/exe", program, sizeof program - 1) >= 0 &&
        register_process(text_add(program))) {
        record_settings();
        objects_record();
        if (shared->timer_sampling)
            timer_install();
        threads_start();
        pthread_atfork(NULL, NULL, restart_in_child);
    } else {
        shared = NULL;
    }
    errno = saved_errno;
}

/* Other threads, and later destructors, may go on until the process is really gone. */
__attribute__((destructor)) static void process_end(void)
{
    if (!shared || shared->processes[this_process].pid != getpid())
        return;
    int saved_errno = errno;
    struct process *process = &shared->processes[this_process];
    /* A forked child may have inherited the loader's lock from a thread that it does not have. */
    if (!process->parent)
        objects_record();
    process->ended = moment_now();
    if (this_thread)
        thread_enter(this_thread, process->ended, this_thread->activity, this_thread->site);
    process->complete = true;
    errno = saved_errno;
}
