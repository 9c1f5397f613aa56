/* A rank's membership of its job. What it learns goes into the process's details, which every
   checkpoint of the profile holds. The roll is a file for each rank in the run's folder: the only
   place that all ranks share without talking to each other. */
#include "runtime/ranks/ranks.h"

#include "runtime/core/internal.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAP_US = 20000, ROLL_NAPS = 100, SAVE_NAPS = 50 };

static char signature[PATH_MAX];

bool ranks_recording(void)
{
    process_start();
    return shared;
}

void ranks_sign_roll(void)
{
    const char *folder = getenv(FOLDER_VARIABLE);
    if (!shared || !folder)
        return;
    int saved_errno = errno;
    snprintf(signature, sizeof signature, "%s/%" PRIu64 "-%d" ROLL_SUFFIX, folder, shared->cookie,
             getpid());
    mknod(signature, S_IFREG | 0666, 0);
    errno = saved_errno;
}

static int count_signatures(const char *folder)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return 0;
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(entries));)
        count += strstr(entry->d_name, ROLL_SUFFIX) != NULL;
    closedir(entries);
    return count;
}

/* A network file system may take a moment to show the others' files. */
bool ranks_all_signed(int size)
{
    const char *folder = getenv(FOLDER_VARIABLE);
    int saved_errno = errno, naps = 0;
    while (folder && count_signatures(folder) < size && ++naps < ROLL_NAPS)
        usleep(NAP_US);
    errno = saved_errno;
    return folder && naps < ROLL_NAPS;
}

void ranks_join(int rank, int size)
{
    int saved_errno = errno;
    char text[16];
    snprintf(text, sizeof text, "%d", size);
    process_set_rank(rank);
    process_detail("ranks", text);
    unlink(signature);
    if (shared) {
        objects_record(); /* the model has loaded its components */
        shared->saves_wanted++;
    }
    errno = saved_errno;
}

void ranks_read_clock(const struct clock_link *link)
{
    static bool read_before;
    struct clock_reading reading = clock_synchronize(link);
    char text[96];
    snprintf(text, sizeof text, "%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64, reading.at,
             reading.offset, reading.error, reading.origin);
    process_detail(read_before ? "last_clock" : "first_clock", text);
    read_before = true;
}

void ranks_leave(void)
{
    process_detail("finalized", "yes");
}

void ranks_abort(void)
{
    if (!shared)
        return;
    process_detail("aborted", "yes");
    uint32_t wanted = ++shared->saves_wanted;
    for (int naps = 0; shared->saves_done < wanted && naps < SAVE_NAPS; naps++)
        usleep(NAP_US);
}
