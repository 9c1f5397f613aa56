/* The oracle for generated nests. It follows every read and write, and for each loop prints

       LINE ran                 it made two iterations or more
       LINE conflict NAME       two iterations touched one element, and one of them wrote it
       LINE flow NAME           and an iteration read what an earlier one had left there

   NAME is "*" if the two accesses went through different names. */
#include <stdio.h>
#include <string.h>

enum { SLOTS = 1 << 14, LEVELS = 4 };

struct touch {
    const void *address;
    long run; /* the execution of the loop that the rest is about */
    int first_use, last_write;
    const char *name;
};

static struct level {
    int line, iteration;
    long run;
    char said[1024];
    struct touch touches[SLOTS];
} levels[LEVELS];
static int depth;
static long runs;

static void say(struct level *level, const char *what, const char *name)
{
    char text[64];
    snprintf(text, sizeof text, " %s %s\n", what, name);
    if (!strstr(level->said, text)) {
        strcat(level->said, text);
        printf("%d%s", level->line, text);
    }
}

static void enter(int line)
{
    struct level *level = &levels[depth++];
    if (level->line != line)
        level->said[0] = '\0';
    level->line = line;
    level->iteration = 0;
    level->run = ++runs;
}

static void leave(void)
{
    if (levels[--depth].iteration > 1)
        say(&levels[depth], "ran", "");
}

static void touch(const void *address, const char *name, int writes)
{
    for (struct level *level = levels; level < levels + depth; level++) {
        size_t slot = (size_t)address / 4 % SLOTS;
        while (level->touches[slot].run == level->run && level->touches[slot].address != address)
            slot = (slot + 1) % SLOTS;
        struct touch *seen = &level->touches[slot];
        if (seen->run != level->run)
            *seen = (struct touch){address, level->run, level->iteration, 0, name};
        if (strcmp(seen->name, name) != 0)
            seen->name = "*";
        int written_earlier = seen->last_write && seen->last_write < level->iteration;
        if (written_earlier || (writes && seen->first_use < level->iteration))
            say(level, "conflict", seen->name);
        if (written_earlier && !writes)
            say(level, "flow", seen->name);
        if (writes)
            seen->last_write = level->iteration;
    }
}

#define ENTER enter(__LINE__);
#define NEXT levels[depth - 1].iteration++;
#define LEAVE leave();
#define GET(name, place) (touch(&(place), #name, 0), (place))
#define SET(name, place, value)                                                                    \
    ({                                                                                             \
        __typeof__(place) stored = (value);                                                        \
        touch(&(place), #name, 1);                                                                 \
        (place) = stored;                                                                          \
    })
