#include "tool/run/folder.h"

#include "tool/run/job.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUN_PATTERN "run-????????????????"
#define GOOD_SUFFIX ".good"

static int by_name(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

text_list folder_list(struct arena *arena, const char *folder, const char *pattern)
{
    text_list paths = {0};
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (fnmatch(pattern, name, 0) == 0)
            list_push(arena, paths, arena_format(arena, "%s/%s", folder, name));
    list_sort(paths, by_name);
    return paths;
}

/* The ranks of one job must agree on the run's name without talking to each other. A job's own id
   may come again, as in a new container, so the key of its session is taken too where there is one.
 */
static char *name_run(struct folder *folder)
{
    static const char *const ranks[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                        "SLURM_PROCID"};
    static const char *const jobs[] = {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports",
                                       "PMI_JOBID", "SLURM_JOB_ID", "SLURM_STEP_ID"};
    const char *rank = NULL;
    for (int i = 0; i < COUNT_OF(ranks) && !rank; i++)
        rank = getenv(ranks[i]);
    g_autoptr(GString) job = g_string_new("");
    for (int i = 0; i < COUNT_OF(jobs) && rank; i++)
        if (getenv(jobs[i]))
            g_string_append_printf(job, "%s\n", getenv(jobs[i]));
    g_autofree char *port = getenv("PMI_RANK") ? job_control_port() : NULL;
    g_string_append(job, port ? port : "");
    folder->rank = rank ? (int)CLAMP(strtol(rank, NULL, 10), 0, INT_MAX) : 0;
    if (!job->len)
        g_string_printf(job, "%d %" G_GINT64_FORMAT, getpid(), g_get_real_time());
    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, job->str, -1);
}

const char *folder_prepare(struct arena *arena, const char *path, struct folder *folder)
{
    g_autofree char *run = name_run(folder), *here = g_get_current_dir();
    folder->profile = *path == '/' ? path : arena_format(arena, "%s/%s", here, path);
    folder->run = arena_format(arena, "%s/run-%.16s", folder->profile, run);
    folder->key = arena_format(arena, "%d", folder->rank);

    const char *marker = arena_format(arena, "%s/" PROFILE_MARKER, path);
    /* Another rank may be preparing it too. It writes the marker first, so look for that last. */
    bool occupied = g_file_test(path, G_FILE_TEST_IS_DIR) ? folder_list(arena, path, "*").count > 0
                                                          : access(path, F_OK) == 0;
    if (occupied && access(marker, F_OK) != 0 &&
        (!g_file_test(path, G_FILE_TEST_IS_DIR) || folder_list(arena, path, "*").count > 0))
        return "it exists and is not a profile; name another with -o";
    int file = mkdir(path, 0777) == 0 || errno == EEXIST
                   ? open(marker, O_WRONLY | O_CREAT | O_CLOEXEC, 0666)
                   : -1;
    if (file >= 0)
        close(file);
    /* A full disk must not keep the program from running. */
    return file >= 0 || errno == ENOSPC || errno == EDQUOT ? NULL : strerror(errno);
}

int folder_write(const struct folder *folder, const char *suffix, const void *bytes, size_t size)
{
    g_autofree char *path = g_strconcat(folder->run, "/", folder->key, suffix, NULL);
    g_autofree char *partial = g_strconcat(path, ".partial", NULL);
    mkdir(folder->run, 0777);
    FILE *out = fopen(partial, "we");
    if (out && (fwrite(bytes, 1, size, out) != size) + (fclose(out) != 0) == 0 &&
        rename(partial, path) == 0)
        return 0;
    int error = errno;
    unlink(partial);
    rmdir(folder->run);
    return error;
}

/* Only files that a launcher writes are removed, so anything else keeps its folder alive. */
static void remove_run(struct arena *arena, const char *run)
{
    static const char *const ours[] = {
        "[0-9]*" PART_SUFFIX, "[0-9]*" GOOD_SUFFIX,    "[0-9]*.trace",      "[0-9]*.table",
        "[0-9]*.partial",     "[0-9]*" RUNNING_SUFFIX, "[0-9]*" ROLL_SUFFIX};
    for (int i = 0; i < COUNT_OF(ours) && !g_file_test(run, G_FILE_TEST_IS_SYMLINK); i++) {
        text_list files = folder_list(arena, run, ours[i]);
        list_each (file, files)
            unlink(*file);
    }
    rmdir(run);
}

/* The first rank tidies up for all. */
const char *folder_commit(struct arena *arena, const struct folder *folder, bool succeeded)
{
    if (folder->rank != 0)
        return NULL;
    if (succeeded)
        folder_write(folder, GOOD_SUFFIX, "", 0);
    const char *spared = NULL;
    text_list runs = folder_list(arena, folder->profile, RUN_PATTERN);
    list_each (run, runs) {
        if (strcmp(*run, folder->run) == 0)
            continue;
        if (!succeeded && folder_list(arena, *run, "*" GOOD_SUFFIX).count)
            spared = *run;
        else
            remove_run(arena, *run);
    }
    return spared;
}

void folder_abandon(struct arena *arena, const struct folder *folder)
{
    if (folder_list(arena, folder->profile, "*").count != 1)
        return;
    unlink(arena_format(arena, "%s/" PROFILE_MARKER, folder->profile));
    rmdir(folder->profile);
}

const char *folder_newest_run(struct arena *arena, const char *path)
{
    if (folder_list(arena, path, "*" PART_SUFFIX).count)
        return path;
    const char *newest = NULL;
    double newest_time = 0;
    text_list runs = folder_list(arena, path, RUN_PATTERN);
    list_each (run, runs) {
        text_list parts = folder_list(arena, *run, "*" PART_SUFFIX);
        struct stat status;
        if (!parts.count || stat(parts.items[0], &status) != 0)
            continue;
        double time = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
        if (!newest || time > newest_time) {
            newest = *run;
            newest_time = time;
        }
    }
    return newest;
}
