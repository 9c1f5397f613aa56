/* The tables behind the record's XML. docs/record-format.md describes the result. */
#include "model/record_layout.h"

// clang-format off
#define FIELD(name, type, member) {name, FIELD_##type, offsetof(OWNER, member), NULL}
#define CHOICE(name, member, names) {name, FIELD_CHOICE, offsetof(OWNER, member), names}
#define PLACE FIELD("file", FILE, place.file), FIELD("line", INTEGER, place.line), \
              FIELD("column", INTEGER, place.column)
#define CHILDREN(element, member) {&element, offsetof(OWNER, member), false}
#define FIELDS(...) (const struct field[]){__VA_ARGS__, {0}}
#define HOLDS(...) (const struct children[]){__VA_ARGS__, {0}}

static const struct children nothing[] = {{0}};

static const char *const languages[] = {"c", "c++", "fortran", NULL};
static const char *const fates[] = {
    "scalar", "vector", "mixed", "unrolled", "library-call", "removed", "pending", NULL};
static const char *const parallelisms[] = {"unknown", "yes", "assuming", "no", "already", NULL};

static const char *const obligation_kinds[] = {
#define OBLIGATION(name, stored, wording) stored,
#include "model/obligations.def"
#undef OBLIGATION
    NULL};

static const struct element obstacle = {"obstacle", sizeof(const char *),
    FIELDS({"text", FIELD_TEXT, 0, NULL}), nothing};

static const struct element premise = {"premise", sizeof(const char *),
    FIELDS({"text", FIELD_TEXT, 0, NULL}), nothing};

#define OWNER struct operand
static const struct element operand = {"operand", sizeof(OWNER),
    FIELDS(FIELD("path", PATH, path), FIELD("name", TEXT, name), FIELD("rows", FLAG, rows)),
    nothing};
#undef OWNER

#define OWNER struct obligation
static const struct element obligation = {"obligation", sizeof(OWNER),
    FIELDS(CHOICE("kind", kind, obligation_kinds),
           FIELD("id", DIGEST, id),
           FIELD("function", OPTIONAL, function),
           FIELD("condition", QUANTITY, condition), PLACE,
           FIELD("guard", OPTIONAL, guard),
           FIELD("may-coincide", FLAG, may_coincide),
           FIELD("of-copy", FLAG, of_copy),
           FIELD("text", OPTIONAL, text)),
    HOLDS(CHILDREN(operand, operands))};
#undef OWNER

#define OWNER struct detail
static const struct element detail = {"detail", sizeof(OWNER),
    FIELDS(FIELD("key", TEXT, key), FIELD("value", TEXT, value)), nothing};
#undef OWNER

#define OWNER struct note
static const struct element note = {"note", sizeof(OWNER),
    FIELDS(PLACE, FIELD("message", TEXT, message)), nothing};
#undef OWNER

#define OWNER struct fixit
static const struct element fixit = {"fixit", sizeof(OWNER),
    FIELDS(PLACE, FIELD("text", TEXT, text)), nothing};
#undef OWNER

#define OWNER struct loop_span
static const struct element span = {"span", sizeof(OWNER),
    FIELDS(PLACE, FIELD("lanes", INTEGER, lanes)), nothing};
#undef OWNER

#define OWNER struct finding
static const struct element finding = {"finding", sizeof(OWNER),
    FIELDS(FIELD("rule", TEXT, rule), PLACE,
           FIELD("function", OPTIONAL, function),
           FIELD("message", TEXT, message),
           FIELD("proved", OPTIONAL, proved_message),
           FIELD("waits", FLAG, waits),
           FIELD("first", INTEGER, first_line),
           FIELD("last", INTEGER, last_line),
           FIELD("work", REAL, work),
           FIELD("speedup", REAL, speedup),
           FIELD("lanes", INTEGER, lanes),
           FIELD("partial", FLAG, partial),
           FIELD("scales", FLAG, scales),
           FIELD("defect", FLAG, defect),
           FIELD("worthwhile", FLAG, worthwhile),
           FIELD("licences", INTEGER, licences),
           FIELD("clashes", INTEGER, clashes),
           FIELD("order", INTEGER, order),
           FIELD("keeps-scalar", FLAG, keeps_scalar),
           FIELD("quotes-gcc", FLAG, quotes_gcc),
           FIELD("pending", FLAG, pending)),
    HOLDS(CHILDREN(note, notes), CHILDREN(obligation, obligations), CHILDREN(premise, premises),
          CHILDREN(fixit, fixits), CHILDREN(span, spans), CHILDREN(detail, details))};
#undef OWNER

#define OWNER struct evidence_access
static const struct element access = {"access", sizeof(OWNER),
    FIELDS(PLACE, FIELD("object", INTEGER, object), FIELD("writes", FLAG, writes),
           FIELD("fixed", FLAG, fixed), FIELD("pointer", FLAG, is_pointer)), nothing};
#undef OWNER

#define OWNER struct evidence_dependence
static const struct element dependence = {"dependence", sizeof(OWNER),
    FIELDS(FIELD("source", INTEGER, source), FIELD("sink", INTEGER, sink),
           FIELD("carried", FLAG, carried)), nothing};
#undef OWNER

#define OWNER struct evidence_proviso
static const struct element proviso = {"proviso", sizeof(OWNER),
    FIELDS(FIELD("first", INTEGER, objects[0]), FIELD("second", INTEGER, objects[1])),
    HOLDS(CHILDREN(obligation, obligations))};
#undef OWNER

static const struct element recurrence = {"recurrence", sizeof(const char *),
    FIELDS({"variable", FIELD_TEXT, 0, NULL}), nothing};

#define OWNER struct evidence_inner_loop
static const struct element interchange = {"interchange", sizeof(OWNER), FIELDS(PLACE), nothing};
#undef OWNER

static const char *const opacities[] = {
    "none", "call", "exits", "size", "ordered", "aliased", "fresh", "unplaced", "irregular", NULL};

#define OWNER struct loop_evidence
static const struct element evidence = {"evidence", sizeof(OWNER),
    FIELDS(FIELD("licences", INTEGER, licences),
           FIELD("reals", FLAG, computes_reals),
           CHOICE("opacity", opacity, opacities),
           FIELD("variable", TEXT, variable)),
    HOLDS(CHILDREN(access, accesses), CHILDREN(dependence, dependences),
          CHILDREN(proviso, provisos), CHILDREN(recurrence, recurrences),
          CHILDREN(interchange, interchangeable))};
#undef OWNER

static const char *const hazards[] = {"none", "stops", "opaque", "threads", "state", "io", NULL};
static const char *const passings[] = {"shared", "own", "set-first", "filled", "scratch", NULL};
static const char *const flow_kinds[] = {
    "value", "store", "copy", "allocate", "return", "escape", NULL};

#define EXTENT FIELD("path", PATH, extent.path), FIELD("snapshot", INTEGER, extent.snapshot), \
               FIELD("varies", FLAG, extent.varies), FIELD("first", QUANTITY, extent.first), \
               FIELD("end", QUANTITY, extent.end), FIELD("exclusive", FLAG, extent.exclusive), \
               FIELD("owned", FLAG, extent.owned), FIELD("name", OPTIONAL, extent.name)

#define OWNER struct summary_touch
static const struct element touch = {"touch", sizeof(OWNER),
    FIELDS(EXTENT,
           FIELD("class", INTEGER, type_class),
           FIELD("writes", FLAG, writes),
           FIELD("fills", FLAG, fills),
           FIELD("read-back", FLAG, read_back)), nothing};
#undef OWNER

#define OWNER struct summary_argument
static const struct element argument = {"argument", sizeof(OWNER),
    FIELDS(FIELD("position", INTEGER, position), EXTENT,
           FIELD("target", QUANTITY, target),
           CHOICE("passing", passing, passings),
           FIELD("common", FLAG, common),
           FIELD("bytes", INTEGER, bytes)), nothing};
#undef OWNER

#define OWNER struct summary_call
static const struct element call = {"call", sizeof(OWNER),
    FIELDS(FIELD("callee", PATH, callee),
           FIELD("title", OPTIONAL, title),
           FIELD("number", INTEGER, number),
           FIELD("line", INTEGER, line),
           FIELD("system", FLAG, system),
           FIELD("pure", FLAG, pure),
           FIELD("doomed", FLAG, doomed),
           FIELD("frequency", REAL, frequency),
           FIELD("usual", FLAG, usual),
           FIELD("file", FILE, place.file),
           FIELD("own-line", INTEGER, place.line),
           FIELD("column", INTEGER, place.column),
           FIELD("repeats", REAL, repeats),
           FIELD("period", REAL, period)),
    HOLDS(CHILDREN(argument, arguments))};
#undef OWNER

#define OWNER struct summary_copy
static const struct element copy = {"copy", sizeof(OWNER),
    FIELDS(FIELD("symbol", TEXT, symbol), FIELD("frequency", REAL, frequency)), nothing};
#undef OWNER

#define OWNER struct flow_step
static const struct element flow = {"flow", sizeof(OWNER),
    FIELDS(CHOICE("kind", kind, flow_kinds), FIELD("to", PATH, to), FIELD("from", PATH, from),
           FIELD("bytes", INTEGER, bytes)), nothing};
#undef OWNER

#define OWNER struct supposition
static const struct element supposition = {"supposition", sizeof(OWNER),
    FIELDS(FIELD("function", TEXT, function)),
    HOLDS(CHILDREN(touch, touches), CHILDREN(call, calls))};
#undef OWNER

#define OWNER struct symbol_alias
static const struct element alias = {"alias", sizeof(OWNER),
    FIELDS(FIELD("symbol", TEXT, symbol), FIELD("target", TEXT, target)), nothing};
#undef OWNER

static const struct element variable = {"variable", sizeof(const char *),
    FIELDS({"symbol", FIELD_TEXT, 0, NULL}), nothing};

#define OWNER struct loop_entry
static const struct element loop = {"loop", sizeof(OWNER),
    FIELDS(PLACE,
           FIELD("last", INTEGER, last_line),
           FIELD("function", OPTIONAL, function),
           FIELD("depth", INTEGER, depth),
           CHOICE("fate", fate, fates),
           FIELD("vector-bytes", INTEGER, vector_bytes),
           FIELD("versioned", FLAG, versioned),
           CHOICE("parallel", parallel, parallelisms),
           FIELD("clauses", OPTIONAL, clauses),
           FIELD("reason", OPTIONAL, reason),
           FIELD("clashes", INTEGER, clashes),
           FIELD("work", REAL, work)),
    HOLDS(CHILDREN(obligation, obligations), CHILDREN(supposition, suppositions),
          CHILDREN(obstacle, obstacles),
          CHILDREN(detail, details),
          CHILDREN(evidence, evidence))};
#undef OWNER

#define OWNER struct summary_item
static const struct element item = {"item", sizeof(OWNER),
    FIELDS(FIELD("kind", TEXT, kind), PLACE), HOLDS(CHILDREN(detail, details))};
#undef OWNER

#define OWNER struct function_summary
static const struct element function = {"function", sizeof(OWNER),
    FIELDS(FIELD("name", TEXT, name),
           FIELD("symbol", TEXT, symbol),
           FIELD("external", FLAG, external), PLACE,
           FIELD("last", INTEGER, last_line),
           FIELD("replaceable", FLAG, replaceable),
           FIELD("repeatable", FLAG, repeatable),
           FIELD("inlined", FLAG, inlined),
           FIELD("parameters", INTEGER, parameters),
           CHOICE("hazard", hazard, hazards),
           FIELD("cause", OPTIONAL, cause)),
    HOLDS(CHILDREN(item, items), CHILDREN(touch, touches), CHILDREN(call, calls),
          CHILDREN(copy, copies), CHILDREN(flow, flows))};
#undef OWNER

#define OWNER struct state_note
static const struct element state = {"state", sizeof(OWNER),
    FIELDS(FIELD("use", INTEGER, use), PLACE), nothing};
#undef OWNER

#define OWNER struct source_file
static const struct element file = {"file", sizeof(OWNER),
    FIELDS(FIELD("path", TEXT, path), FIELD("digest", DIGEST, digest)), nothing};
#undef OWNER

#define OWNER struct record
const struct element record_element = {"record", sizeof(OWNER),
    FIELDS(FIELD("source", TEXT, source),
           FIELD("directory", TEXT, directory),
           FIELD("compiler", TEXT, compiler),
           CHOICE("language", language, languages),
           FIELD("notes-state", FLAG, notes_state),
           FIELD("summarized", FLAG, summarized),
           FIELD("unoptimized", FLAG, unoptimized),
           FIELD("link-time", FLAG, link_time)),
    HOLDS(CHILDREN(file, files), {&finding, offsetof(OWNER, findings), true},
          CHILDREN(loop, loops), CHILDREN(function, functions), CHILDREN(state, state),
          CHILDREN(flow, flows), CHILDREN(alias, aliases), CHILDREN(variable, variables))};
#undef OWNER
// clang-format on
