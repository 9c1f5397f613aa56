/* Usage: fix_programs SEED COUNT GRAMMAR...
   Prints COUNT random programs as one source file, for testsuite/data/fix/programs/property.

   A grammar is a list of blocks, each opened by a line "== KIND NAME":

     prelude   is printed once
     frame     is the text of a program, in which $SLOT stands for what the other blocks put there
     header    one of these gives the loop its header
     feature   one to three of these go into each program
     process   a feature that concerns the whole process, so that it may silence the advice for its
               neighbours: only some files have any, and each of those has one kind

   In a block, "let NAME: A ;; B" draws one of the choices for $NAME, and "SLOT: TEXT" adds a line
   to a slot. The frame's own lets hold in all blocks. $P is the program's number, and @ a suffix
   that makes a name unique. Lines that begin with # are comments. */
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BLOCKS = 256, MOST_LINES = 64, MOST_NAMES = 64, LONGEST_TEXT = 8192 };

struct block {
    char *kind, *lines[MOST_LINES];
    int count;
};

struct names {
    struct {
        char name[32], text[LONGEST_TEXT];
    } items[MOST_NAMES];
    int count;
};

static struct block blocks[MOST_BLOCKS];
static int block_count;
static struct names slots, lets;
static unsigned long long state;

static int below(int limit)
{
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)((state >> 33) % (unsigned)limit);
}

static void need(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "fix_programs: bad or too long: %s\n", what);
        exit(2);
    }
}

static void read_grammar(const char *path)
{
    FILE *file = fopen(path, "r");
    need(file, path);
    char line[LONGEST_TEXT];
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = 0;
        if (strncmp(line, "== ", 3) == 0) {
            need(block_count < MOST_BLOCKS, line);
            blocks[block_count++].kind = strdup(line + 3);
        } else if (*line && *line != '#') {
            need(block_count && blocks[block_count - 1].count < MOST_LINES, line);
            struct block *block = &blocks[block_count - 1];
            block->lines[block->count++] = strdup(line);
        }
    }
    fclose(file);
}

static bool is_of(const struct block *block, const char *kind)
{
    return strncmp(block->kind, kind, strlen(kind)) == 0;
}

static const struct block *draw(const char *kind)
{
    const struct block *drawn = NULL;
    for (int i = 0, seen = 0; i < block_count; i++)
        if (is_of(&blocks[i], kind) && below(++seen) == 0)
            drawn = &blocks[i];
    need(drawn, kind);
    return drawn;
}

static char *text_of(struct names *names, const char *name, size_t length)
{
    for (int i = names->count; i-- > 0;)
        if (strncmp(names->items[i].name, name, length) == 0 && !names->items[i].name[length])
            return names->items[i].text;
    return NULL;
}

static char *define(struct names *names, const char *name, size_t length)
{
    need(names->count < MOST_NAMES && length < sizeof names->items->name, name);
    snprintf(names->items[names->count].name, length + 1, "%s", name);
    names->items[names->count].text[0] = 0;
    return names->items[names->count++].text;
}

static void append(char *to, const char *text, size_t length)
{
    need(strlen(to) + length < LONGEST_TEXT, to);
    char *end = to + strlen(to);
    memcpy(end, text, length);
    end[length] = 0;
}

static void expand(char *to, const char *text, const char *end, const char *suffix)
{
    while (text < end) {
        size_t length = 1;
        const char *meaning = *text == '@' ? suffix : NULL;
        if (*text == '$' && text[-1] != '!') {
            while (isalpha((unsigned char)text[length]))
                length++;
            meaning = text_of(&lets, text + 1, length - 1);
            meaning = meaning ? meaning : text_of(&slots, text + 1, length - 1);
            meaning = meaning ? meaning : "";
        }
        append(to, meaning ? meaning : text, meaning ? strlen(meaning) : 1);
        text += length;
    }
}

static void draw_let(const char *name, const char *colon, const char *suffix)
{
    const char *chosen = colon + 1;
    int seen = 1;
    for (const char *at = colon; (at = strstr(at, " ;;")); at += 3)
        chosen = below(++seen) == 0 ? at + 3 : chosen;
    const char *end = strstr(chosen, " ;;");
    char text[LONGEST_TEXT] = "";
    expand(text, chosen + (*chosen == ' '), end ? end : strchr(chosen, 0), suffix);
    append(define(&lets, name, (size_t)(colon - name)), text, strlen(text));
}

static void add_block(const struct block *block, const char *suffix)
{
    int outer_lets = lets.count;
    for (int i = 0; i < block->count; i++) {
        const char *line = block->lines[i], *colon = strchr(line, ':');
        need(colon && colon[1], line);
        if (strncmp(line, "let ", 4) == 0) {
            draw_let(line + 4, colon, suffix);
            continue;
        }
        char *slot = text_of(&slots, line, (size_t)(colon - line));
        if (slot)
            append(slot, "\n", 1);
        else
            slot = define(&slots, line, (size_t)(colon - line));
        expand(slot, colon + 2, strchr(line, 0), suffix);
    }
    lets.count = outer_lets;
}

/* A backslash and an n in a grammar break a line. */
static void print_text(const char *text)
{
    for (const char *at; (at = strstr(text, "\\n")); text = at + 2)
        printf("%.*s\n", (int)(at - text), text);
    if (*text)
        puts(text);
}

static void print_program(int number, const struct block *process)
{
    const struct block *frame = draw("frame");
    char suffix[32] = "";
    slots.count = lets.count = 0;
    snprintf(define(&lets, "P", 1), LONGEST_TEXT, "%d", number);
    int line = 0;
    for (; strncmp(frame->lines[line], "let ", 4) == 0; line++)
        draw_let(frame->lines[line] + 4, strchr(frame->lines[line], ':'), suffix);
    for (int part = 0, features = 1 + below(5) / 2; part <= features; part++) {
        snprintf(suffix, sizeof suffix, "_%d%c", number, 'a' + part);
        bool with_process = process && part == 1 && below(2);
        add_block(part == 0 ? draw("header") : with_process ? process : draw("feature"), suffix);
    }
    for (; line < frame->count; line++) {
        char text[LONGEST_TEXT] = "", padded[LONGEST_TEXT];
        snprintf(padded, sizeof padded, " %s", frame->lines[line]);
        expand(text, padded + 1, strchr(padded, 0), suffix);
        print_text(text);
    }
}

int main(int argc, char **argv)
{
    need(argc > 3, "usage: fix_programs SEED COUNT GRAMMAR...");
    state = strtoull(argv[1], NULL, 10) * 0x9e3779b97f4a7c15ULL;
    for (int i = 3; i < argc; i++)
        read_grammar(argv[i]);
    for (int i = 0; i < block_count; i++)
        for (int line = 0; is_of(&blocks[i], "prelude") && line < blocks[i].count; line++)
            print_text(blocks[i].lines[line] + strspn(blocks[i].lines[line], " "));
    const struct block *process = below(4) == 0 ? draw("process") : NULL;
    for (int number = 0, count = (int)strtol(argv[2], NULL, 10); number < count; number++)
        print_program(number, process);
    return 0;
}
