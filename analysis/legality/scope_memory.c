/* Memory on which iterations depend. First each fixed place is tried on its own, as a scalar; then
   the object as a whole, as a reduction into an array or as a scratch array. */
#include "analysis/legality/scoping.h"

#include "analysis/dependence/scalars.h"
#include "analysis/legality/naming.h"
#include "analysis/legality/piece.h"
#include "analysis/legality/reduction.h"
#include "analysis/legality/stack.h"
#include "analysis/library/library.h"
#include "analysis/symbolic/range.h"
#include "analysis/symbolic/spelling.h"

#include <string.h>

enum { MOST_MEMBER_ACCESSES = 64 };

static bool reached_as(const struct piece *piece, const char *name)
{
    list_each (access, piece->accesses)
        if (!name_reaches(piece->loop, name, *access))
            return false;
    return true;
}

/* A reduction without its item, if all accesses pair up as `x = x OP term`. Else `word` is null. */
static struct scoped as_reduction(const struct piece *piece)
{
    struct scoped scoped = {SCOPE_REDUCTION, .object = piece->object}, none = {0};
    const struct type *type = piece->accesses.items[0]->type;
    int stores = 0;
    list_each (at, piece->accesses) {
        const struct access *access = *at;
        if (!type || !access->type || access->type->kind != type->kind ||
            access->type->size != type->size ||
            (access->value->op != OP_LOAD && access->value->op != OP_STORE))
            return none;
        if (!access->writes)
            continue;
        enum op op;
        const struct value *load = store_accumulates(piece->loop->nest, access->value, &op);
        if (!load || at == piece->accesses.items || at[-1]->value != load)
            return none;
        const char *word = reduction_operator(piece->loop->unit, op, false, type);
        if (!word || (scoped.word && strcmp(word, scoped.word) != 0))
            return none;
        scoped.word = word;
        stores++;
    }
    return 2 * stores == piece->accesses.count ? scoped : none;
}

static bool is_assumed_whole(const struct piece *piece)
{
    if (piece->loop->unit->language == LANGUAGE_FORTRAN)
        return false;
    list_each (access, piece->accesses)
        if (access_irregular_symbol(*access))
            return true;
    return false;
}

static bool add(const struct piece *piece, struct scoped scoped, const char *item)
{
    struct parallel_loop *loop = piece->loop;
    const char *name = arena_copy_n(loop->unit->arena, item, strcspn(item, "["));
    scoped.item = item;
    list_push(loop->unit->arena, loop->scoped, scoped);
    list_each (access, piece->accesses)
        if (scoped.scope == SCOPE_REDUCTION && (*access)->writes)
            reduction_check_store(loop, (*access)->value);
    /* A section into which data leads has an obligation that says more. */
    if (scoped.scope != SCOPE_PRIVATE && !scoped.by_hand && !scoped.is_container &&
        !is_assumed_whole(piece) && name_is_plain(name) &&
        !piece_exists(piece, strcmp(name, item) != 0 &&
                                 !(scoped.is_array && piece->object->kind == OBJECT_VARIABLE))) {
        struct operand operand = operand_of_object(loop->nest, piece->object);
        operand.name = item;
        oblige(loop->nest, &loop->obligations, OBLIGATION_EXISTS, OPERANDS(operand));
    }
    return true;
}

/* Whether the first access is a store that every iteration makes before all the others. */
static bool starts_with_store(const struct piece *piece)
{
    const struct value *first = piece->accesses.items[0]->value;
    list_each (access, piece->accesses)
        if (!block_dominates(first->block, (*access)->value->block))
            return false;
    /* A call has an access with a type only where it surely sets a number, as frexp does. */
    bool sets = first->op == OP_STORE || (first->op == OP_CALL && piece->accesses.items[0]->type);
    return sets && loop_always_runs(piece->loop->nest->loop, first->block);
}

/* The conditional form of lastprivate sees only plain assignments to a plain variable. */
static bool is_plainly_assigned(const struct piece *piece)
{
    list_each (at, piece->accesses) {
        const struct access *access = *at;
        if (access->pointer->op != OP_ADDRESS || access->value->op == OP_CALL ||
            access->value->inlined || access->value->sets_result ||
            access->value->block->construct != piece->loop->nest->loop->header->construct)
            return false;
    }
    return true;
}

/* body.h leaves only this of a callee's static variable that carries nothing from call to call. */
static bool marks_scratch(const struct access *access)
{
    return access->value->op == OP_STORE && access->value->operands[1]->op == OP_UNDEFINED;
}

static bool has_read(const struct piece *piece)
{
    list_each (access, piece->accesses)
        if (!(*access)->writes || marks_scratch(*access))
            return true;
    return false;
}

/* Whether the loop has a result besides the piece, which else is no scratch storage but the result.
 */
static bool serves_a_result(const struct piece *piece)
{
    struct nest *nest = piece->loop->nest;
    list_each (scalar, nest_scalars(nest)->list)
        if (scalar->kind == SCALAR_REDUCTION)
            return has_read(piece);
    list_each (at, nest->accesses) {
        const struct access *access = *at;
        enum op op;
        bool is_own = false;
        list_each (own, piece->accesses)
            is_own |= *own == access;
        if (access->writes && !is_own && !access->object->fresh &&
            (!access->offset || access->object->base->varies || access_irregular_symbol(access) ||
             poly_has(access->offset, nest_counter(nest, nest->loop)) ||
             store_accumulates(nest, access->value, &op)))
            return has_read(piece);
    }
    return false;
}

/* Whether it can be taken for granted that nothing needs what the loop leaves in the piece. */
static bool may_be_left_undefined(const struct piece *piece, const char *name)
{
    struct parallel_loop *loop = piece->loop;
    enum answer is_read =
        marks_scratch(piece->accesses.items[0]) ? ANSWER_NO : piece_is_read_afterwards(piece);
    if (is_read == ANSWER_YES || !serves_a_result(piece))
        return false;
    struct operand operand = operand_of_object(loop->nest, piece->object);
    operand.name = name;
    if (is_read == ANSWER_UNKNOWN)
        oblige(loop->nest, &loop->obligations, OBLIGATION_DEAD, OPERANDS(operand));
    return true;
}

static enum reuse reuse_of(const struct piece *piece, bool is_array)
{
    if (!is_array && starts_with_store(piece))
        return REUSE_OWN;
    return accesses_reuse(piece->loop->nest, &piece->accesses);
}

/* `scoped` is private so far. */
static bool privatize(const struct piece *piece, const char *name, struct scoped scoped,
                      bool starts_as_copy)
{
    struct parallel_loop *loop = piece->loop;
    if (piece_shows_address(piece))
        return false;
    if (!scoped.is_array && starts_with_store(piece)) {
        if (piece_is_read_afterwards(piece) != ANSWER_NO)
            scoped.scope = scoping_last_value(loop);
        return add(piece, scoped, name);
    }
    enum reuse reuse = reuse_of(piece, scoped.is_array);
    if (reuse == REUSE_CARRIED)
        return false;
    bool starts_again = reuse == REUSE_INITIAL && loop->nest->loop->parent->parent;
    if (reuse == REUSE_INITIAL || starts_as_copy)
        scoped.scope = SCOPE_FIRSTPRIVATE;
    if (!starts_again && piece_is_read_afterwards(piece) == ANSWER_NO)
        return add(piece, scoped, name);
    if (accesses_write_alike(loop->nest, &piece->accesses))
        scoped.scope = SCOPE_FIRST_AND_LAST;
    else if (!scoped.is_array && is_plainly_assigned(piece))
        scoped.scope = SCOPE_LAST_ASSIGNED;
    else if (starts_again || !may_be_left_undefined(piece, name))
        return false;
    return add(piece, scoped, name);
}

static bool is_named_by_callee(const struct piece *piece)
{
    const struct object *object = piece->object;
    if (object->kind != OBJECT_VARIABLE || object->variable->storage == STORAGE_LOCAL ||
        object->variable->has_aliases)
        return false;
    list_each (access, piece->accesses)
        if ((*access)->value->inlined)
            return true;
    return false;
}

/* Scratch storage that no clause can copy. */
static bool privatize_by_hand(const struct piece *piece, const char *name, bool is_array)
{
    struct parallel_loop *loop = piece->loop;
    const struct object *object = piece->object;
    if (object->base->varies || object->kind == OBJECT_UNKNOWN || !serves_a_result(piece) ||
        piece_shows_address(piece))
        return false;
    enum reuse reuse = reuse_of(piece, is_array);
    if (reuse == REUSE_CARRIED || !may_be_left_undefined(piece, name))
        return false;
    const char *start = reuse == REUSE_INITIAL ? ", starting as a copy" : "";
    if (is_named_by_callee(piece) && name_is_plain(name))
        parallel_needs_rewrite(loop, "declare %s'%s' threadprivate%s",
                               piece->member ? "the common block of " : "", name, start);
    else if (is_array)
        parallel_needs_rewrite(loop, "give each thread a buffer of its own in place of '%s'%s",
                               name, start);
    else
        parallel_needs_rewrite(loop, "use a variable of the loop's own in place of '%s'", name);
    scoping_by_hand(
        loop, (struct scoped){SCOPE_PRIVATE, name, .object = piece->object, .is_array = is_array});
    return true;
}

/* gfortran marks as restrict all but what a POINTER leads to, whose copy would be the pointer. */
static bool clause_copies_data(const struct piece *piece)
{
    return piece->loop->unit->language != LANGUAGE_FORTRAN || piece->object->is_restrict ||
           piece->object->kind == OBJECT_VARIABLE || piece->object->kind == OBJECT_HEAP;
}

/* "y[i]" as the section "y[i:1]", and "*sum" as "sum[:1]"; null for anything else. */
static const char *one_element(const struct piece *piece, const char *text)
{
    struct arena *arena = piece->loop->unit->arena;
    if (*text == '*' && name_is_plain(text + 1))
        return arena_format(arena, "%s[:1]", text + 1);
    const struct object *object = piece->object;
    size_t length = strlen(text);
    bool direct = object->kind != OBJECT_POINTEE ||
                  (object->holder->kind == OBJECT_VARIABLE && !object->owned &&
                   object->holder->variable->type->kind == TYPE_POINTER);
    if (!direct || text[length - 1] != ']' || strpbrk(text, ".>(*") ||
        !name_is_steady(piece->loop, piece->accesses.items[0]))
        return NULL;
    return arena_format(arena, "%.*s:1]", (int)length - 1, text);
}

/* An EQUIVALENCE gives one place two names. */
static bool has_one_spelling(const struct piece *piece)
{
    struct unit *unit = piece->loop->unit;
    const char *first = spell_access(unit, piece->accesses.items[0]);
    list_each (access, piece->accesses)
        if (unit->language == LANGUAGE_FORTRAN && strcmp(spell_access(unit, *access), first) != 0)
            return false;
    return true;
}

/* The real or the imaginary part of a number has the name of the whole. */
static bool is_part_of_complex(const struct access *access)
{
    const struct value *whole =
        access->pointer->op == OP_ADD ? access->pointer->operands[0] : access->pointer;
    const struct type *target = whole->type->target;
    return target && target->kind == TYPE_COMPLEX && access->type->kind != TYPE_COMPLEX;
}

static bool scope_place(const struct piece *piece)
{
    struct parallel_loop *loop = piece->loop;
    const struct access *first = piece->accesses.items[0];
    if (!first->pointer || !first->type || is_part_of_complex(first))
        return false;
    const char *text = spell_access(loop->unit, first);
    if (strncmp(text, "this->", 6) == 0 && name_is_plain(text + 6))
        text += 6;
    struct scoped reduction = as_reduction(piece);
    bool named = name_is_plain(text) && clause_copies_data(piece) && reached_as(piece, text) &&
                 has_one_spelling(piece);
    if (!reduction.word)
        return named ? privatize(piece, text, (struct scoped){.object = piece->object}, false)
                     : has_one_spelling(piece) && privatize_by_hand(piece, text, false);
    if (named)
        return add(piece, reduction, text);
    const char *section = piece->is_whole ? one_element(piece, text) : NULL;
    if (section && reached_as(piece, section))
        return add(piece, reduction, section);
    list_each (access, piece->accesses)
        if ((*access)->value->inlined || value_unconverted((*access)->pointer)->op != OP_FIELD)
            return false;
    scoping_needs_local(loop, text);
    return add(piece, reduction, text);
}

static bool blocks(const struct dependence *dependence, const struct object *object)
{
    return dependence->carried && dependence->certainty != DEPENDENCE_ASSUMED &&
           dependence->source->object == object;
}

static bool scope_places(struct parallel_loop *loop, struct object *object)
{
    const struct dependences *dependences = nest_dependences(loop->nest);
    list_each (dependence, dependences->list)
        if (blocks(dependence, object) && !dependence_is_at_one_place(dependence))
            return false;
    struct map done = {0};
    list_each (dependence, dependences->list) {
        if (!blocks(dependence, object))
            continue;
        struct piece piece = piece_of(loop, object, dependence->source);
        void **seen = map_at(loop->unit->arena, &done, (uintptr_t)piece.accesses.items[0]);
        if (!*seen && !scope_place(&piece))
            return false;
        *seen = loop;
    }
    return true;
}

/* The type of the array that the object is, if a clause can take it whole; or null. */
static const struct type *array_type(const struct piece *piece)
{
    const struct object *object = piece->object;
    if (piece->member)
        return piece->member->type->target->kind == TYPE_ARRAY ? piece->member->type->target : NULL;
    if (object->kind == OBJECT_VARIABLE)
        return object->variable->type->kind == TYPE_ARRAY ? object->variable->type : NULL;
    bool on_stack = object->kind == OBJECT_HEAP && object->pointer->name;
    struct value *pointer = piece->accesses.items[0]->pointer;
    const struct type *type = NULL;
    for (; pointer && pointer->op == OP_ELEMENT; pointer = pointer->operands[0])
        type = pointer->array;
    if (piece->loop->unit->language != LANGUAGE_FORTRAN)
        return on_stack ? type : NULL;
    /* Old code declares an argument of any length as a(1). */
    bool any_length =
        type && (type->size == type->target->size || (type->shape && type->shape->assumed_size));
    return any_length || !clause_copies_data(piece) ? NULL : type;
}

/* How many elements the accesses reach, from the pointer on; null unless that is a plain length. */
static const struct poly *section_length(const struct piece *piece)
{
    struct nest *nest = piece->loop->nest;
    struct ranging ranging = {.nest = nest};
    const struct poly *end = NULL;
    list_each (at, piece->accesses) {
        const struct access *access = *at;
        const struct block *block = access->value->block;
        const struct poly *last = range_limit(&ranging, access->offset, block, true);
        int64_t number;
        bool starts_within =
            access_irregular_symbol(access) ||
            (poly_is_constant(range_limit(&ranging, access->offset, block, false), &number) &&
             number >= 0);
        if (!last || !starts_within ||
            (end && !poly_is_constant(poly_sub(nest->arena, last, end), &number)))
            return NULL;
        end = !end || number > 0 ? last : end;
    }
    for (int i = 0; i < end->count; i++)
        if (term_degree(&end->terms[i]) > 1)
            return NULL;
    int64_t size = piece->accesses.items[0]->type->size;
    end = poly_offset(nest->arena, poly_divide_exactly(nest->arena, end, size), 1);
    /* Only that the length is positive is ever stated. */
    list_each (positive, ranging.positive)
        if (!poly_equal(*positive, end))
            return NULL;
    return end;
}

/* Whether every access is `name[...]`, for a pointer to numbers that is where the object starts. */
static bool indexes_pointer(const struct piece *piece, const char *name)
{
    struct nest *nest = piece->loop->nest;
    list_each (access, piece->accesses) {
        struct value *sum = (*access)->pointer, *base = sum->op == OP_ADD ? sum->operands[0] : NULL;
        int64_t start;
        /* What a class keeps its pointer in may be spelled like the object. */
        bool is_members = (*access)->value->inlined && piece->object->kind == OBJECT_POINTEE;
        if (!base || is_members || piece->object->owned ||
            base->type->target->size != (*access)->type->size ||
            strcmp(spell_value(nest->unit, base), name) != 0 ||
            !poly_is_constant(nest_address(nest, base, sum->block).offset, &start) || start != 0)
            return false;
    }
    return true;
}

static bool reduce_by_hand(const struct piece *piece, struct scoped reduction, const char *name)
{
    parallel_needs_rewrite(piece->loop,
                           "'%s' is too large for a thread's stack, so give each thread a copy on "
                           "the heap and combine them afterwards, or make each update 'omp atomic'",
                           name);
    reduction.by_hand = true;
    add(piece, reduction, name);
    oblige(piece->loop->nest, &piece->loop->obligations, OBLIGATION_OWN_TALLY,
           OPERANDS(operand_named(name)));
    return true;
}

static bool reduce_section(const struct piece *piece, struct scoped reduction, const char *name)
{
    struct parallel_loop *loop = piece->loop;
    struct arena *arena = loop->unit->arena;
    if (loop->unit->language == LANGUAGE_FORTRAN || !indexes_pointer(piece, name))
        return false;
    const struct poly *elements = section_length(piece);
    const char *length = name_poly(loop, elements);
    if (!length)
        return false;
    int64_t count, size = piece->accesses.items[0]->type->size;
    if (poly_is_constant(elements, &count) && count > LARGEST_COPY / size)
        return reduce_by_hand(piece, reduction, name);
    reduction.stack_bytes = poly_is_constant(elements, NULL) ? count * size : 0;
    struct operand section[] = {operand_of_object(loop->nest, piece->object),
                                operand_named(length)};
    section[0].name = name;
    /* GCC's code for an empty section crashes. */
    if (!poly_is_constant(elements, NULL))
        oblige(loop->nest, &loop->obligations, OBLIGATION_SECTION_FITS,
               OPERANDS(section[0], section[1]));
    list_each (access, piece->accesses)
        if (access_irregular_symbol(*access))
            oblige(loop->nest, &loop->obligations, OBLIGATION_ARRAY_START,
                   OPERANDS(section[0], section[1]));
    return add(piece, reduction, arena_format(arena, "%s[:%s]", name, length));
}

/* Whether an iteration adds into many elements, or into one that data chooses. A reduction over
   neighbours, or into a single element, would copy the whole array for nothing. */
static bool scatters(const struct piece *piece)
{
    struct nest *nest = piece->loop->nest;
    list_each (access, piece->accesses) {
        if (!(*access)->offset)
            return false;
        for_each_symbol (symbol, (*access)->offset)
            if (symbol->varies && symbol != nest_counter(nest, nest->loop))
                return true;
    }
    return false;
}

/* The type of the variable of that name through which the first access goes, or null. */
static const struct type *named_type(const struct piece *piece, const char *name)
{
    for (struct value *at = piece->accesses.items[0]->pointer;; at = at->operands[0]) {
        const struct variable *variable = at->variable;
        if (variable && !variable->artificial && variable->name &&
            strcmp(variable->name, name) == 0)
            return variable->type;
        if (!at->operand_count || at->op == OP_PHI)
            return NULL;
    }
}

/* A thread's std::vector has the right length only if it starts as a copy. */
static bool privatize_container(const struct piece *piece, const char *name)
{
    const struct type *type = named_type(piece, name);
    if (!type || !type->name || type->size > LARGEST_COPY)
        return false;
    bool is_vector = strcmp(type->name, "std::vector") == 0;
    const struct type *copied = is_vector ? piece->object->pointer->type->target : type;
    struct scoped scoped = {
        .object = piece->object, .is_array = true, .is_container = true, .stack_bytes = type->size};
    return (is_vector || strcmp(type->name, "std::array") == 0) && !copied->copies_deeply &&
           privatize(piece, name, scoped, is_vector || type->needs_constructing);
}

/* The copy of an allocatable array is allocated too. */
static int64_t stack_bytes_of(const struct piece *piece, const struct type *array)
{
    if (piece->loop->unit->language == LANGUAGE_FORTRAN && !array->shape && !array->size)
        return 0;
    return array->size ? array->size : -1;
}

static bool reduce_array(const struct piece *piece, struct scoped reduction, const char *name,
                         const struct type *array)
{
    struct unit *unit = piece->loop->unit;
    const struct type *element = array;
    while (element->kind == TYPE_ARRAY)
        element = element->target;
    if (element->kind != piece->accesses.items[0]->type->kind ||
        element->size != piece->accesses.items[0]->type->size)
        return false;
    if (array->size > LARGEST_COPY)
        return reduce_by_hand(piece, reduction, name);
    reduction.stack_bytes = stack_bytes_of(piece, array);
    if (unit->language != LANGUAGE_FORTRAN && array->size && array->target == element)
        name = arena_format(unit->arena, "%s[:%d]", name, (int)(array->size / element->size));
    return add(piece, reduction, name);
}

static bool scope_array(const struct piece *piece)
{
    struct parallel_loop *loop = piece->loop, before = *loop;
    const char *name = piece->member ? spell_memory(loop->unit, piece->member)
                                     : spell_object(loop->unit, piece->object);
    const struct type *array = array_type(piece);
    if (!has_read(piece))
        return false;
    bool named = name_is_plain(name) && reached_as(piece, name);
    struct scoped scoped = as_reduction(piece);
    scoped.is_array = true;
    scoped.object = piece->object;
    if (scoped.word)
        return named && scatters(piece) && !piece_shows_address(piece) &&
               (array ? reduce_array(piece, scoped, name, array)
                      : reduce_section(piece, scoped, name));
    if (named && array && array->size <= LARGEST_COPY && !array->copies_deeply) {
        scoped.stack_bytes = stack_bytes_of(piece, array);
        return privatize(piece, name, scoped, array->needs_constructing);
    }
    if (named && !array && privatize_container(piece, name))
        return true;
    *loop = before;
    return privatize_by_hand(piece, name, true);
}

/* The list of a nest's dependences may stop before it comes to this piece. */
static bool carries_dependence(const struct piece *piece, bool *at_one_place)
{
    struct parallel_loop *loop = piece->loop;
    const access_list *accesses = &piece->accesses;
    obligation_list assumed = {0};
    *at_one_place = true;
    list_each (access, *accesses)
        *at_one_place &= !poly_varies((*access)->offset) &&
                         poly_equal((*access)->offset, accesses->items[0]->offset) &&
                         poly_equal((*access)->size, accesses->items[0]->size);
    list_each (a, *accesses)
        for (struct access **b = a; b < accesses->items + accesses->count; b++) {
            if (!(*a)->writes && !(*b)->writes)
                continue;
            struct dependences found = accesses_dependences(loop->nest, *a, *b);
            list_each (dependence, found.list)
                if (dependence->carried && dependence->certainty != DEPENDENCE_ASSUMED)
                    return true;
                else if (dependence->carried)
                    dependence_oblige(loop->nest, dependence, &assumed);
        }
    obligations_add(loop->unit->arena, &loop->obligations, &assumed);
    return false;
}

static bool scope_each_member(const piece_list *pieces)
{
    list_each (piece, *pieces) {
        bool at_one_place;
        if (piece->accesses.count > MOST_MEMBER_ACCESSES ||
            (carries_dependence(piece, &at_one_place) &&
             !(at_one_place && piece->member->type->target->kind != TYPE_ARRAY
                   ? scope_place(piece)
                   : scope_array(piece))))
            return false;
    }
    return true;
}

static bool is_within(const struct parallel_loop *loop, const struct function *host)
{
    struct place place = loop->source->place;
    return strcmp(place.file, host->place.file) == 0 && place.line >= host->place.line &&
           place.line <= host->last_line;
}

/* Under -fopenmp each call has its own, as it has of a smaller local array. */
static bool is_callees_local(struct parallel_loop *loop, struct object *object)
{
    const struct variable *variable = object->kind == OBJECT_VARIABLE ? object->variable : NULL;
    if (!variable || variable->host == loop->source->function ||
        !stack_takes_with_openmp(loop->unit, variable) || is_within(loop, variable->host))
        return false;
    list_push(loop->unit->arena, loop->scoped,
              (struct scoped){SCOPE_PRIVATE, variable->name, .object = object, .by_hand = true,
                              .stack_bytes = variable->type->size});
    return true;
}

bool scope_object(struct parallel_loop *loop, struct object *object)
{
    struct parallel_loop before = *loop;
    if (is_callees_local(loop, object) || scope_places(loop, object))
        return true;
    *loop = before;
    struct piece whole = piece_of(loop, object, NULL);
    piece_list members = pieces_by_member(loop, object);
    bool is_container =
        members.count == 1 && strcmp(members.items[0].member->name, "_M_elems") == 0;
    if (members.count && !is_container && !object->base->varies && !object->owned
            ? scope_each_member(&members)
            : scope_array(&whole))
        return true;
    *loop = before;
    return false;
}
