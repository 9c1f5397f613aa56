/* A Landlock ruleset; see landlock(7). Its first version forbids every move between folders, which
   builds need, so the second is the least that is used. */
#include "tool/fix/project/fence.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Newer than some systems' headers. */
enum { ACCESS_REFER = 1 << 13, ACCESS_TRUNCATE = 1 << 14 };

static const uint64_t FOLDER_ACCESS =
    LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
    LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |
    LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM |
    ACCESS_REFER;

static uint64_t file_access;
static int ruleset = -1;

void fence_open(const char *scratch)
{
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 2)
        return;
    file_access = LANDLOCK_ACCESS_FS_WRITE_FILE | (version > 2 ? ACCESS_TRUNCATE : 0);
    struct landlock_ruleset_attr handled = {.handled_access_fs = file_access | FOLDER_ACCESS};
    ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    fence_allow(scratch);
    fence_allow("/dev");
    fence_allow("/proc");
}

bool fence_stands(void)
{
    return ruleset >= 0;
}

bool fence_allow(const char *path)
{
    struct stat status;
    struct landlock_path_beneath_attr rule = {.parent_fd = open(path, O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0)
        return false;
    bool is_folder = fstat(rule.parent_fd, &status) == 0 && S_ISDIR(status.st_mode);
    rule.allowed_access = file_access | (is_folder ? FOLDER_ACCESS : 0);
    if (fence_stands())
        syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
    return true;
}

bool fence_enter(void)
{
    return !fence_stands() || (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                               syscall(SYS_landlock_restrict_self, ruleset, 0) == 0);
}
