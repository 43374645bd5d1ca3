#include "libpat-c/symbols/debug_info.h"

#include "rif/base/shortage.h"
#include "rif/base/text.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

enum {
    DEEPEST_NESTING = 200
};

struct code_range {
    uint64_t start, end;
    Dwarf_Die die;
};

typedef ARRAY(struct code_range) code_ranges;

/* A unit is indexed when it is first needed. libdw's own search misses Fortran's internal procedures, which lie outside
 * the ranges of their hosts, and would walk the whole unit for each address. */
struct debug_info {
    Dwarf *dwarf;
    struct intern *strings;
    code_ranges units;
    struct intern indexed;        /* the units, by the address of their DIE, */
    ARRAY(code_ranges) functions; /* and their functions */
    struct intern members;        /* the procedures of modules, in the same way, */
    ARRAY(const char *) modules;  /* and the names of those */
};

static const struct routine_name nameless = {.name = "", .module = ""};

static void add_ranges(code_ranges *ranges, Dwarf_Die *die)
{
    Dwarf_Addr base = 0, start = 0, end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        /* The linker leaves the code that it has discarded at address 0. */
        if (start != 0 && start < end)
            ARRAY_PUSH(*ranges, (struct code_range){start, end, *die});
    }
}

static int compare_starts(const void *left, const void *right)
{
    const struct code_range *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static int compare_with_range(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const struct code_range *range = item;
    return (address >= range->end) - (address < range->start);
}

static bool find_in_ranges(const code_ranges *ranges, uint64_t address, Dwarf_Die *die)
{
    const struct code_range *range =
        ranges->count ? bsearch(&address, ranges->items, ranges->count, sizeof *range, compare_with_range) : NULL;
    if (range != NULL)
        *die = range->die;
    return range != NULL;
}

__attribute__((noreturn)) static void give_up(void)
{
    die_of_memory();
}

struct debug_info *debug_open(Elf *elf, struct intern *strings)
{
    Dwarf *dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    die_if_library_lacked_memory();
    if (dwarf == NULL)
        return NULL;
    dwarf_new_oom_handler(dwarf, give_up);
    struct debug_info *info = xcalloc(1, sizeof *info);
    *info = (struct debug_info){.dwarf = dwarf, .strings = strings};
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
        add_ranges(&info->units, &die);
    die_if_library_lacked_memory();
    ARRAY_SORT(info->units, compare_starts);
    return info;
}

void debug_close(struct debug_info *info)
{
    if (info == NULL)
        return;
    dwarf_end(info->dwarf);
    ARRAY_FOR(functions, info->functions)
        ARRAY_FREE(*functions);
    ARRAY_FREE(info->functions);
    ARRAY_FREE(info->units);
    ARRAY_FREE(info->modules);
    intern_free(&info->indexed);
    intern_free(&info->members);
    free(info);
}

static void index_children(struct debug_info *info, Dwarf_Die *parent, const char *module, code_ranges *ranges,
                           int depth)
{
    Dwarf_Die die;
    for (int end = depth < DEEPEST_NESTING ? dwarf_child(parent, &die) : 1; !end; end = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram)
            add_ranges(ranges, &die);
        if (tag == DW_TAG_subprogram && module != NULL &&
            intern_add(&info->members, &die.addr, sizeof die.addr) == info->modules.count)
            ARRAY_PUSH(info->modules, module);
        if (tag == DW_TAG_module || tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace)
            index_children(info, &die, tag == DW_TAG_module ? dwarf_diename(&die) : module, ranges, depth + 1);
    }
}

static const code_ranges *functions_of(struct debug_info *info, Dwarf_Die *unit)
{
    uint32_t number = intern_add(&info->indexed, &unit->addr, sizeof unit->addr);
    if (number == info->functions.count) {
        code_ranges ranges = {0};
        index_children(info, unit, NULL, &ranges, 0);
        ARRAY_SORT(ranges, compare_starts);
        ARRAY_PUSH(info->functions, ranges);
    }
    return &info->functions.items[number];
}

static Dwarf_Die origin_of(Dwarf_Die die)
{
    Dwarf_Attribute attribute;
    Dwarf_Die origin;
    for (int i = 0;
         i < DEEPEST_NESTING && dwarf_formref_die(dwarf_attr(&die, DW_AT_abstract_origin, &attribute), &origin); i++)
        die = origin;
    return die;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static bool is_fortran(Dwarf_Die *unit)
{
    int language = dwarf_srclang(unit);
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 || language == DW_LANG_Fortran95 ||
           language == DW_LANG_Fortran03 || language == DW_LANG_Fortran08;
}

static const char *module_of(struct debug_info *info, Dwarf_Die *unit, Dwarf_Die *routine)
{
    functions_of(info, unit);
    uint32_t member = intern_find(&info->members, &routine->addr, sizeof routine->addr);
    if (member != INTERN_NONE) {
        const char *module = info->modules.items[member], *dot = strrchr(module, '.');
        return name_in_upper_case(info->strings, dot ? dot + 1 : module);
    }
    const char *symbol = text_of(routine, DW_AT_linkage_name);
    return symbol ? name_of_symbol(info->strings, symbol, true).module : "";
}

static struct routine_name name_of(struct debug_info *info, Dwarf_Die *code)
{
    Dwarf_Die origin = origin_of(*code), unit;
    const char *name = text_of(&origin, DW_AT_name);
    if (name == NULL || dwarf_diecu(&origin, &unit, NULL, NULL) == NULL)
        return nameless;
    const char *symbol = text_of(&origin, DW_AT_linkage_name);
    if (symbol != NULL && starts_with(symbol, "_Z"))
        name = symbol;
    else if (!is_fortran(&unit) && strchr(name, '.') == NULL)
        return (struct routine_name){.name = intern_string(info->strings, name), .module = ""};
    struct routine_name found = name_of_symbol(info->strings, name, is_fortran(&unit));
    if (*found.module == '\0' && !found.is_cpp)
        found.module = module_of(info, &unit, &origin);
    return found;
}

static const char *whole_path(struct debug_info *info, Dwarf_Die *unit, const char *file)
{
    const char *folder = text_of(unit, DW_AT_comp_dir);
    if (file == NULL || *file == '/' || folder == NULL)
        return file;
    char *path = xasprintf("%s/%s", folder, file);
    const char *kept = intern_string(info->strings, path);
    free(path);
    return kept;
}

static void set_call_site(struct debug_info *info, Dwarf_Die *unit, Dwarf_Die *inlined, struct code_place *place)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0, line = 0;
    Dwarf_Files *files = NULL;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(unit, &files, NULL) != 0 || line > INT32_MAX)
        return;
    place->file = whole_path(info, unit, dwarf_filesrc(files, file, NULL, NULL));
    place->line = (int)line;
}

/* Move SCOPE to the block or inlined call within it that holds ADDRESS. */
static bool descend(Dwarf_Die *scope, uint64_t address)
{
    Dwarf_Die die;
    for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) && dwarf_haspc(&die, address) == 1) {
            *scope = die;
            return true;
        }
    }
    return false;
}

void debug_places(struct debug_info *info, uint64_t address, code_places *places)
{
    Dwarf_Die unit, scope;
    if (info == NULL || !find_in_ranges(&info->units, address, &unit))
        return;
    bool is_described = find_in_ranges(functions_of(info, &unit), address, &scope);
    struct code_place place = {.routine = is_described ? name_of(info, &scope) : nameless};
    for (int depth = 0; is_described && depth < DEEPEST_NESTING && descend(&scope, address); depth++) {
        if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
            continue;
        set_call_site(info, &unit, &scope, &place);
        ARRAY_PUSH(*places, place);
        place = (struct code_place){.routine = name_of(info, &scope)};
    }
    Dwarf_Line *line = dwarf_getsrc_die(&unit, address);
    if (line != NULL && dwarf_lineno(line, &place.line) == 0 && place.line > 0)
        place.file = whole_path(info, &unit, dwarf_linesrc(line, NULL, NULL));
    die_if_library_lacked_memory();
    ARRAY_PUSH(*places, place);
}

/* The line table there may already speak of something inlined. */
void debug_declaration(struct debug_info *info, uint64_t address, struct function_symbol *function)
{
    Dwarf_Die unit, die;
    if (info == NULL || !find_in_ranges(&info->units, address, &unit) ||
        !find_in_ranges(functions_of(info, &unit), address, &die))
        return;
    const char *file = dwarf_decl_file(&die);
    die_if_library_lacked_memory();
    if (file != NULL && dwarf_decl_line(&die, &function->line) == 0)
        function->file = file;
}
