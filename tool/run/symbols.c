/* A file is opened when its first address is asked for. Those of the system are known by their
   symbols alone: their debugging information is slow to read, and their lines are not the user's.
 */
#include "tool/run/symbols.h"

#include "analysis/profile/analysis.h"
#include "base/map.h"
#include "model/report.h"
#include "tool/run/code/image.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <glib.h>
#include <string.h>

enum { MAX_NESTING = 200 };

char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status);

struct function_range {
    uint64_t start, end;
    Dwarf_Die die;
    const char *name;
};
typedef LIST(struct function_range) function_list;

struct symbols {
    struct arena *arena;
    struct run_module *module;
    bool unopened;
    Dwfl *session;
    Dwfl_Module *file;
    Dwarf *dwarf;
    Elf *elf;
    struct map frames, unit_functions, imports;
};

static bool is_system_path(const char *path)
{
    return (g_str_has_prefix(path, "/usr/") && !g_str_has_prefix(path, "/usr/src/")) ||
           g_str_has_prefix(path, "/lib/") || g_str_has_prefix(path, "/lib64/");
}

static bool is_system_header(const char *path)
{
    return g_str_has_prefix(path, "/usr/include/") || strstr(path, "/sysroot/usr/include/") ||
           strstr(path, "/include/c++/") || strstr(path, "/libstdc++-v3/") ||
           strstr(path, "/lib/gcc/");
}

struct symbols *symbols_create(struct arena *arena, struct run_module *module, bool usable)
{
    struct symbols *symbols = arena_new(arena, struct symbols);
    *symbols = (struct symbols){.arena = arena, .module = module, .unopened = usable};
    return symbols;
}

void symbols_destroy(struct symbols *symbols)
{
    dwfl_end(symbols->session);
}

/* Notes which function each slot of the global offset table holds. */
static void read_imports(struct symbols *symbols, Elf_Scn *section, const GElf_Shdr *header)
{
    static const char *const starters[] = {"pthread_create", "thrd_create", "GOMP_parallel",
                                           "__kmpc_fork_call", "_ZNSt6thread15_M_start_thread"};
    Elf_Scn *table = elf_getscn(symbols->elf, header->sh_link);
    GElf_Shdr table_header;
    GElf_Rela relocation;
    GElf_Sym symbol;
    if (!gelf_getshdr(table, &table_header))
        return;
    Elf_Data *relocations = elf_getdata(section, NULL), *entries = elf_getdata(table, NULL);
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
        int index = (int)GELF_R_SYM(relocation.r_info);
        const char *name = index && gelf_getsym(entries, index, &symbol)
                               ? elf_strptr(symbols->elf, table_header.sh_link, symbol.st_name)
                               : NULL;
        if (!name)
            continue;
        *map_at(symbols->arena, &symbols->imports, relocation.r_offset) = (void *)name;
        for (int j = 0; j < COUNT_OF(starters); j++)
            symbols->module->starts_threads |= g_str_has_prefix(name, starters[j]);
    }
}

static int find_no_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                             const char *file, const char *link, GElf_Word crc, char **found)
{
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)crc,
        (void)found;
    return -1;
}

static void open_file(struct symbols *symbols)
{
    static const Dwfl_Callbacks users = {.find_debuginfo = dwfl_standard_find_debuginfo};
    static const Dwfl_Callbacks systems = {.find_debuginfo = find_no_debuginfo};
    if (!symbols->unopened)
        return;
    symbols->unopened = false;
    struct run_module *module = symbols->module;
    bool own = module->user || !(is_system_path(module->path) || module_is_runtime(module));
    unsetenv("DEBUGINFOD_URLS"); /* a report does not go to the network */
    symbols->session = dwfl_begin(own ? &users : &systems);
    symbols->file = dwfl_report_elf(symbols->session, module->path, module->path, -1, 0, true);
    dwfl_report_end(symbols->session, NULL, NULL);
    if (!symbols->file)
        return;
    Dwarf_Addr bias;
    symbols->elf = dwfl_module_getelf(symbols->file, &bias);
    symbols->dwarf =
        own && !module_is_ours(module) ? dwfl_module_getdwarf(symbols->file, &bias) : NULL;
    module->has_lines = symbols->dwarf != NULL;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; symbols->elf && (section = elf_nextscn(symbols->elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA)
            read_imports(symbols, section, &header);
}

/* Cuts the parameters off a demangled name. */
static void cut_parameters(char *name)
{
    int depth = 0;
    for (char *at = strrchr(name, ')'); at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) {
            *at = '\0';
            return;
        }
    }
}

/* The source's name for a symbol, without what marks a clone, an outlined body or a version. */
static const char *source_name(struct arena *arena, const char *symbol)
{
    char *name = arena_copy_n(arena, symbol, strcspn(symbol, ".@"));
    char *demangled = g_str_has_prefix(name, "_Z") ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
    if (demangled) {
        cut_parameters(demangled);
        name = arena_copy(arena, demangled);
        free(demangled);
    }
    const char *in_module = strstr(name, "_MOD_");
    return in_module && g_str_has_prefix(name, "__") ? in_module + strlen("_MOD_") : name;
}

static const char *symbol_at(struct symbols *symbols, uint64_t address)
{
    GElf_Sym symbol;
    GElf_Off offset;
    const char *name = symbols->file ? dwfl_module_addrinfo(symbols->file, address, &offset,
                                                            &symbol, NULL, NULL, NULL)
                                     : NULL;
    return name && *name && offset < symbol.st_size ? source_name(symbols->arena, name) : NULL;
}

const char *symbols_variable(struct symbols *symbols, uint64_t address)
{
    open_file(symbols);
    return symbol_at(symbols, address);
}

/* The imported function that the call ending at `last` names. That holds even when the callee is
   stripped, or has left the stack by a tail call. */
static const char *imported_callee(struct symbols *symbols, uint64_t last)
{
    size_t size;
    int32_t distance;
    uint64_t after = last + 1;
    const unsigned char *call = elf_bytes_at(symbols->elf, after - 6, &size);
    if (!call || size < 6)
        return NULL;
    memcpy(&distance, call + 2, sizeof distance);
    if (call[1] == 0xe8) { /* to a stub, which jumps through the table after a short prefix */
        const unsigned char *stub = elf_bytes_at(symbols->elf, after + distance, &size);
        const unsigned char *jump = stub && size >= 11 ? memmem(stub, 7, "\xff\x25", 2) : NULL;
        if (!jump)
            return NULL;
        after += distance + (jump - stub) + 6;
        memcpy(&distance, jump + 2, sizeof distance);
    } else if (call[0] != 0xff || call[1] != 0x15) {
        return NULL;
    }
    const char *name = map_get(&symbols->imports, after + distance);
    return name ? source_name(symbols->arena, name) : NULL;
}

static const char *die_name(struct symbols *symbols, Dwarf_Die *die, const char *enclosing)
{
    const char *name = dwarf_diename(die);
    if (!name || strstr(name, "._omp_fn"))
        return enclosing || !name ? enclosing : source_name(symbols->arena, name);
    return arena_copy(symbols->arena, name);
}

/* GCC puts an outlined body inside its function's entry, though not inside its addresses. */
static void list_functions(struct symbols *symbols, Dwarf_Die *parent, const char *enclosing,
                           int depth, function_list *functions)
{
    Dwarf_Die die;
    for (int end = dwarf_child(parent, &die); !end && depth < MAX_NESTING;
         end = dwarf_siblingof(&die, &die)) {
        const char *name = enclosing;
        if (dwarf_tag(&die) == DW_TAG_subprogram) {
            if (dwarf_hasattr(&die, DW_AT_declaration) && !dwarf_haschildren(&die))
                continue;
            name = die_name(symbols, &die, enclosing);
            Dwarf_Addr base, start, stop;
            for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &stop)) > 0;)
                list_push(symbols->arena, *functions,
                          (struct function_range){start, stop, die, name});
        }
        list_functions(symbols, &die, name, depth + 1, functions);
    }
}

static const struct function_range *function_at(struct symbols *symbols, Dwarf_Die *unit,
                                                uint64_t address)
{
    function_list *functions = map_get(&symbols->unit_functions, dwarf_dieoffset(unit));
    if (!functions) {
        functions = arena_new(symbols->arena, function_list);
        *map_at(symbols->arena, &symbols->unit_functions, dwarf_dieoffset(unit)) = functions;
        list_functions(symbols, unit, NULL, 0, functions);
    }
    list_each (function, *functions)
        if (address >= function->start && address < function->end)
            return function;
    return NULL;
}

static const char *text_attribute(Dwarf_Die *die, int name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr(die, name, &attribute));
}

static int number_attribute(Dwarf_Die *die, int name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &value);
    return (int)value;
}

/* DWARF 5 joins a name to the compiler's folder, which the user never typed. */
static void set_place(struct symbols *symbols, struct run_frame *frame, Dwarf_Die *unit,
                      const char *file, int line)
{
    if (!file || line <= 0)
        return;
    const char *folder = text_attribute(unit, DW_AT_comp_dir), *main = dwarf_diename(unit);
    const char *path = source_path(symbols->arena, folder ? folder : "", file);
    size_t length = folder ? strlen(folder) : 0;
    if (length && strncmp(file, folder, length) == 0 && file[length] == '/' && main && *main != '/')
        file += length + 1;
    frame->place = (struct place){.file = arena_copy(symbols->arena, file), .line = line};
    frame->path = path;
    frame->user = !is_system_header(path);
}

/* Pushes the frames inlined into `scope`, and leaves in `frame` the place where they were called.
 */
static void push_inlined(struct symbols *symbols, Dwarf_Die *unit, Dwarf_Die *scope,
                         uint64_t address, int depth, struct run_frame *frame, run_stack *stack)
{
    Dwarf_Die die;
    int end = dwarf_child(scope, &die);
    while (!end && (dwarf_tag(&die) == DW_TAG_subprogram || dwarf_haspc(&die, address) != 1))
        end = dwarf_siblingof(&die, &die);
    if (end || depth >= MAX_NESTING)
        return;
    push_inlined(symbols, unit, &die, address, depth + 1, frame, stack);
    if (dwarf_tag(&die) != DW_TAG_inlined_subroutine)
        return;
    frame->function = die_name(symbols, &die, "[inlined]");
    list_push(symbols->arena, *stack, *frame);
    *frame = (struct run_frame){.module = symbols->module, .callee = frame->callee};
    Dwarf_Files *files;
    if (dwarf_getsrcfiles(unit, &files, NULL) == 0)
        set_place(symbols, frame, unit,
                  dwarf_filesrc(files, number_attribute(&die, DW_AT_call_file), NULL, NULL),
                  number_attribute(&die, DW_AT_call_line));
}

/* Several rows can share the first address of a function. The first is its opening line, which for
   an outlined body is the pragma. */
static Dwarf_Line *line_at(Dwarf_Die *unit, uint64_t address, bool opening)
{
    Dwarf_Lines *lines;
    size_t count;
    if (opening && dwarf_getsrclines(unit, &lines, &count) == 0)
        for (size_t i = 0; i < count; i++) {
            Dwarf_Line *line = dwarf_onesrcline(lines, i);
            Dwarf_Addr start;
            bool ends;
            if (dwarf_lineaddr(line, &start) == 0 && start == address &&
                dwarf_lineendsequence(line, &ends) == 0 && !ends)
                return line;
        }
    return dwarf_getsrc_die(unit, address);
}

/* For the body of a parallel loop, this is the line of the loop. */
static int first_line_after(Dwarf_Die *unit, const struct function_range *function,
                            Dwarf_Line *opening)
{
    Dwarf_Lines *lines;
    size_t count;
    int after, first = 0, number;
    if (dwarf_lineno(opening, &after) != 0 || dwarf_getsrclines(unit, &lines, &count) != 0)
        return 0;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Line *line = dwarf_onesrcline(lines, i);
        Dwarf_Addr address;
        if (dwarf_lineaddr(line, &address) == 0 && address >= function->start &&
            address < function->end && dwarf_lineno(line, &number) == 0 && number > after &&
            (!first || number < first) &&
            dwarf_linesrc(line, NULL, NULL) == dwarf_linesrc(opening, NULL, NULL))
            first = number;
    }
    return first;
}

static void find_frames(struct symbols *symbols, uint64_t address, run_stack *stack)
{
    struct run_module *module = symbols->module;
    struct run_frame frame = {
        .module = module, .user = module->user, .callee = imported_callee(symbols, address)};
    Dwarf_Die unit;
    if (symbols->dwarf && dwarf_addrdie(symbols->dwarf, address, &unit)) {
        const struct function_range *function = function_at(symbols, &unit, address);
        bool opening = function && function->start == address;
        Dwarf_Line *line = line_at(&unit, address, opening);
        int number = 0;
        dwarf_lineno(line, &number);
        set_place(symbols, &frame, &unit, dwarf_linesrc(line, NULL, NULL), number);
        if (function) {
            Dwarf_Die die = function->die;
            if (opening)
                frame.body_line = first_line_after(&unit, function, line);
            else
                push_inlined(symbols, &unit, &die, address, 0, &frame, stack);
            frame.function = function->name;
        }
    }
    if (!frame.function)
        frame.function = symbol_at(symbols, address);
    if (!frame.function)
        frame.function = arena_format(symbols->arena, "[%s]", run_module_name(module));
    if (!frame.place.file && g_str_has_prefix(frame.function, "std::"))
        frame.user = false;
    list_push(symbols->arena, *stack, frame);
}

const run_stack *symbols_frames(struct symbols *symbols, uint64_t address)
{
    run_stack *stack = map_get(&symbols->frames, address);
    if (!stack) {
        open_file(symbols);
        stack = arena_new(symbols->arena, run_stack);
        find_frames(symbols, address, stack);
        *map_at(symbols->arena, &symbols->frames, address) = stack;
    }
    return stack;
}
