/* One pass over a file lists the mentions of each name. One counts for a function unless it lies
   in another function that does not contain that one. */
#include "analysis/source/mentions.h"

#include "analysis/source/statement.h"
#include "base/map.h"

enum { DEEPEST_INCLUDE = 8 };

struct site {
    enum mention mention;
    int line;
    struct site *next;
};

struct mentions {
    struct map sites;            /* by name */
    LIST(struct place) includes; /* the included file, and the line that includes it */
};

static const char INTRINSICS[] = "max min iand ior ieor";
static const char TYPES[] =
    "integer real double doubleprecision complex logical character type class";
static const char DECLARATIONS[] =
    "use implicit parameter dimension common data save external intrinsic equivalence include "
    "namelist pointer target allocatable intent optional value volatile format end import";

static void add(struct arena *arena, struct mentions *all, const struct token *name,
                enum mention mention)
{
    void **first = map_at_text(arena, &all->sites, token_text(arena, name));
    struct site *site = arena_new(arena, struct site);
    *site = (struct site){mention, name->line, *first};
    *first = site;
}

/* The names outside brackets, or with `nested` all of them. */
static void add_names(struct arena *arena, struct mentions *all, struct span span, bool nested,
                      enum mention mention)
{
    for (const struct token *at = span.begin; at < span.end; at = nested ? at + 1 : token_skip(at))
        if (at->kind == TOKEN_NAME)
            add(arena, all, at, mention);
}

static void add_include(struct arena *arena, struct mentions *all, const char *file,
                        const struct token *quoted)
{
    if (quoted->kind != TOKEN_STRING || quoted->length < 3)
        return;
    const char *slash = quoted->text[1] == '/' ? NULL : strrchr(file, '/');
    const char *path = arena_format(arena, "%.*s%.*s", slash ? (int)(slash + 1 - file) : 0, file,
                                    quoted->length - 2, quoted->text + 1);
    list_push(arena, all->includes, (struct place){path, .line = quoted->line});
}

/* "f(a, b) = ...", which is an assignment once the declarations are over. */
static bool may_define_function(const struct token *word)
{
    if (word->kind != TOKEN_NAME || !token_is(word + 1, "(") ||
        !token_is(token_skip(word + 1), "="))
        return false;
    for (const struct token *at = word + 2; !token_is(at, ")"); at++)
        if (at->kind != TOKEN_NAME && !token_is(at, ","))
            return false;
    return true;
}

/* `declaring` says whether no executable statement has come since the procedure began. */
static void read_statement(struct arena *arena, struct mentions *all, struct span statement,
                           bool *declaring)
{
    const struct token *word = statement_keyword(statement);
    const struct token *colons = span_find(statement, "::"), *equals = span_find(statement, "=");
    struct span rest = {colons ? colons : word + 1, statement.end};
    bool is_plain = colons || !equals;
    bool is_heading = is_plain && (span_find(statement, "subroutine function") ||
                                   token_is_any(word, "program module end"));
    bool declares = is_plain && (token_is_any(word, TYPES) || token_is_any(word, DECLARATIONS));
    if (*declaring && may_define_function(word))
        add_names(arena, all, (struct span){equals, statement.end}, true,
                  MENTION_STATEMENT_FUNCTION);
    else
        *declaring = is_heading || (*declaring && declares);
    if (is_plain && token_is(word, "namelist"))
        add_names(arena, all, rest, false, MENTION_NAMELIST);
    if (declares && span_find((struct span){word, colons ? colons : word + 1}, "pointer"))
        add_names(arena, all, rest, !colons && token_is(word + 1, "("), MENTION_POINTER);
    bool associates = token_is_any(word, "associate select selecttype selectrank");
    for (const struct token *at = word; at < statement.end; at++) {
        if (associates && at->kind == TOKEN_NAME &&
            (token_is(at + 1, "=>") || (at + 2 == statement.end && token_is(at - 1, "("))))
            add(arena, all, at, MENTION_ASSOCIATE);
        if (at->length <= 4 && token_is_any(at, INTRINSICS) && at[-1].kind != TOKEN_MEMBER &&
            !token_is(word, "intrinsic") && !token_is(at + 1, "(") &&
            (at == word || !equals || equals < at))
            add(arena, all, at, MENTION_HIDES_INTRINSIC);
    }
    if (is_heading || (declares && !token_is(word, "intrinsic")))
        for (const struct token *at = rest.begin; at < rest.end; at = token_skip(at))
            if (token_is_any(at, INTRINSICS) && !token_is(at - 1, "="))
                add(arena, all, at, MENTION_HIDES_INTRINSIC);
}

static const struct mentions *mentions_in(struct unit *unit, const char *file)
{
    struct arena *arena = unit->arena;
    struct source_text *source = source_read(unit, file);
    if (!source || source->mentions)
        return source ? source->mentions : NULL;
    struct mentions *all = source->mentions = arena_new(arena, struct mentions);
    const struct lexed *lexed = source_lexed(unit, file);
    list_each (directive, lexed->directives) {
        const struct token *word = directive->words;
        if (directive->kind == DIRECTIVE_OPENMP && token_is(word, "threadprivate"))
            add_names(arena, all, statement_around(word), true, MENTION_THREADPRIVATE);
        if (unit->dialect.fortran && token_is(word, "include")) {
            struct token quoted = word[1];
            quoted.line = directive->line;
            add_include(arena, all, file, &quoted);
        }
    }
    bool declaring = true;
    for (struct span statement = statement_around(lexed->code.items + 1);
         unit->dialect.fortran && !span_is_empty(statement);
         statement = statement_after(statement)) {
        if (token_is(statement.begin, "include"))
            add_include(arena, all, file, statement.begin + 1);
        read_statement(arena, all, statement, &declaring);
    }
    return all;
}

static bool spans(const struct function *function, const char *file, int line)
{
    return function->place.file && function->place.line <= line && line <= function->last_line &&
           strcmp(function->place.file, file) == 0;
}

static bool sees(const struct unit *unit, const struct function *function, const char *file,
                 int line)
{
    if (!function || spans(function, file, line))
        return true;
    list_each (other, unit->functions)
        if (spans(*other, file, line) && !spans(*other, function->place.file, function->place.line))
            return false;
    return true;
}

/* A null function sees all of the file. */
static unsigned gather(struct unit *unit, const struct function *function, const char *file,
                       const char *name, int depth)
{
    const struct mentions *all = depth < DEEPEST_INCLUDE ? mentions_in(unit, file) : NULL;
    if (!all)
        return 0;
    unsigned found = 0;
    for (const struct site *site = map_get_text(&all->sites, name); site; site = site->next)
        if (!(found & site->mention) && sees(unit, function, file, site->line))
            found |= site->mention;
    list_each (include, all->includes) {
        unsigned more = gather(unit, NULL, include->file, name, depth + 1) & ~found;
        if (more && sees(unit, function, file, include->line))
            found |= more;
    }
    return found;
}

unsigned mentions_of(struct unit *unit, const struct function *function, const char *other_file,
                     const char *name)
{
    const char *file = function->place.file;
    if (!file)
        return 0;
    return gather(unit, function, file, name, 0) |
           (other_file && strcmp(other_file, file) != 0 ? gather(unit, NULL, other_file, name, 0)
                                                        : 0);
}

static const char *purity_in(struct arena *arena, struct span heading)
{
    const struct token *kind = span_find(heading, "subroutine function");
    heading.end = kind ? kind : heading.begin;
    const struct token *word = span_find(heading, "pure simple elemental");
    return word && !span_find(heading, "impure") ? token_text(arena, word) : NULL;
}

/* The body of a "module procedure" takes its purity from an interface, which may be in any file. */
const char *mentions_purity(struct unit *unit, const struct function *function)
{
    const struct lexed *lexed = source_lexed(unit, function->place.file);
    struct span heading = statement_around(token_from(lexed, function->place.line, 0));
    if (!token_is(heading.begin, "module") || !token_is(heading.begin + 1, "procedure"))
        return purity_in(unit->arena, heading);
    const char *name = token_text(unit->arena, heading.begin + 2);
    for (const struct token *at = heading.begin; at->line; at--)
        if (token_is(at, name) && token_is_any(at - 1, "subroutine function") &&
            span_find(statement_around(at), "module"))
            return purity_in(unit->arena, statement_around(at));
    return "";
}
