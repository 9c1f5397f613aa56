/* libclang does not list instances, but it can walk one that some expression refers to. */
#include "tool/fix/syntax/instances.h"

#include "tool/fix/syntax/syntax.h"

typedef LIST(CXCursor) cursor_list;

struct finder {
    struct arena *arena;
    struct map *instances;
};

/* An instance's first declaration has the place of its pattern's. */
static uint64_t key_of(CXCursor cursor)
{
    CXFile file;
    unsigned offset;
    CXFileUniqueID id = {0};
    clang_getFileLocation(clang_getCursorLocation(clang_getCanonicalCursor(cursor)), &file, NULL,
                          NULL, &offset);
    clang_getFileUniqueID(file, &id);
    return hash_bytes(&id, sizeof id) + offset;
}

static bool is_in_system_header(CXCursor cursor)
{
    return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
}

static bool add_instance(const struct finder *finder, CXCursor function)
{
    cursor_list **known =
        (cursor_list **)map_at(finder->arena, finder->instances, key_of(function));
    *known = *known ? *known : arena_new(finder->arena, cursor_list);
    list_each (other, **known)
        if (clang_equalCursors(*other, function))
            return false;
    list_push(finder->arena, **known, function);
    return true;
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, void *finder)
{
    (void)parent;
    if (clang_isPreprocessing(cursor.kind) || is_in_system_header(cursor))
        return CXChildVisit_Continue;
    if (cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_MemberRefExpr)
        return CXChildVisit_Recurse;
    CXCursor function = clang_getCursorDefinition(clang_getCursorReferenced(cursor));
    if ((function.kind == CXCursor_FunctionDecl || function.kind == CXCursor_CXXMethod) &&
        !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(function)) &&
        !is_in_system_header(function) && add_instance(finder, function))
        clang_visitChildren(function, visit, finder);
    return CXChildVisit_Recurse;
}

void instances_find(struct arena *arena, CXTranslationUnit unit, struct map *instances)
{
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit,
                        &(struct finder){arena, instances});
}

static CXFile file_of(CXCursor cursor)
{
    CXFile file;
    clang_getFileLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    return file;
}

/* An instance may have the parameters of a declaration in another file, which would get no nodes.
 */
CXCursor instance_of(const struct map *instances, CXCursor pattern)
{
    const cursor_list *known =
        (pattern.kind == CXCursor_FunctionTemplate || pattern.kind == CXCursor_CXXMethod) &&
                clang_isCursorDefinition(pattern)
            ? map_get(instances, key_of(pattern))
            : NULL;
    return known && known->count == 1 && !clang_equalCursors(known->items[0], pattern) &&
                   clang_File_isEqual(file_of(known->items[0]), file_of(pattern))
               ? known->items[0]
               : clang_getNullCursor();
}

const char *instance_name(struct arena *arena, CXCursor instance)
{
    const char *own = syntax_string(arena, clang_getCursorDisplayName(instance));
    if (instance.kind != CXCursor_CXXMethod)
        return own;
    CXCursor owner = clang_getCursorSemanticParent(instance);
    return arena_format(arena, "%s::%s", syntax_string(arena, clang_getCursorDisplayName(owner)),
                        own);
}
