#include "libpat-c/symbols/symbols.h"

#include "rif/base/text.h"

#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

struct entry {
    uint64_t address;
    const char *name, *file;
    bool is_local;
};

struct object_file {
    Elf *elf;
    Dwarf *dwarf;
    ARRAY(struct entry) functions; /* by address, one for each */
};

static bool has_build_id(Elf *elf, const char *wanted)
{
    const void *bytes = NULL;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    struct text id = {0};
    for (ssize_t i = 0; i < length; i++)
        text_printf(&id, "%02x", ((const unsigned char *)bytes)[i]);
    bool same = strcmp(text_string(&id), wanted) == 0;
    text_free(&id);
    return same;
}

/* A file symbol heads the local symbols of its source, which tells static functions of one name apart. */
static void add_functions(struct object_file *object, Elf_Scn *section, const GElf_Shdr *header)
{
    Elf_Data *data = elf_getdata(section, NULL);
    const char *file = NULL;
    GElf_Sym symbol;
    for (int i = 0; data != NULL && gelf_getsym(data, i, &symbol) != NULL; i++) {
        const char *name = elf_strptr(object->elf, header->sh_link, symbol.st_name);
        bool is_local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
        if (name != NULL && *name == '\0')
            name = NULL;
        if (GELF_ST_TYPE(symbol.st_info) == STT_FILE)
            file = name;
        else if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && name != NULL && symbol.st_value != 0)
            ARRAY_PUSH(object->functions, (struct entry){symbol.st_value, name, is_local ? file : NULL, is_local});
    }
}

static int compare_addresses(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

/* Of several names for one function, a global one is what its callers wrote. */
static int compare_preferred_first(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    if (a->address != b->address)
        return compare_addresses(a, b);
    return a->is_local != b->is_local ? a->is_local - b->is_local : strcmp(a->name, b->name);
}

static void read_functions(struct object_file *object)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section)) != NULL;) {
        if (gelf_getshdr(section, &header) != NULL && (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
            add_functions(object, section, &header);
    }
    if (object->functions.count == 0)
        return;
    struct entry *items = object->functions.items;
    qsort(items, object->functions.count, sizeof *items, compare_preferred_first);
    size_t kept = 1;
    for (size_t i = 1; i < object->functions.count; i++) {
        if (items[i].address != items[kept - 1].address)
            items[kept++] = items[i];
    }
    object->functions.count = kept;
}

static struct object_file *open_object(const char *path, const char *build_id)
{
    struct object_file *object = xcalloc(1, sizeof *object);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return object;
    elf_version(EV_CURRENT);
    object->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    if (object->elf != NULL && elf_cntl(object->elf, ELF_C_FDREAD) == 0 && has_build_id(object->elf, build_id)) {
        read_functions(object);
        object->dwarf = dwarf_begin_elf(object->elf, DWARF_C_READ, NULL);
    }
    close(fd);
    return object;
}

static struct object_file *object_for(struct symbols *symbols, const char *path, const char *build_id)
{
    char *key = xasprintf("%s %s", build_id, path);
    uint32_t number = intern_add(&symbols->keys, key, strlen(key));
    free(key);
    if (number == symbols->objects.count)
        ARRAY_PUSH(symbols->objects, open_object(path, build_id));
    return symbols->objects.items[number];
}

/* Stops at the out-of-line function at ADDRESS; the line table there may already speak of something inlined. */
struct search {
    uint64_t address;
    struct function_symbol *found;
};

static int take_declaration(Dwarf_Die *function, void *context)
{
    const struct search *search = context;
    if (dwarf_haspc(function, search->address) != 1)
        return DWARF_CB_OK;
    const char *file = dwarf_decl_file(function);
    if (file != NULL && dwarf_decl_line(function, &search->found->line) == 0)
        search->found->file = file;
    return DWARF_CB_ABORT;
}

bool symbols_find(struct symbols *symbols, const char *path, const char *build_id, uint64_t address,
                  struct function_symbol *found)
{
    struct object_file *object = object_for(symbols, path, build_id);
    if (object->functions.count == 0)
        return false;
    const struct entry *entry = bsearch(&(struct entry){.address = address}, object->functions.items,
                                        object->functions.count, sizeof *entry, compare_addresses);
    if (entry == NULL)
        return false;
    *found = (struct function_symbol){.name = entry->name, .file = entry->file};
    Dwarf_Die unit;
    if (object->dwarf != NULL && dwarf_addrdie(object->dwarf, address, &unit) != NULL)
        dwarf_getfuncs(&unit, take_declaration, &(struct search){address, found}, 0);
    return true;
}

void symbols_free(struct symbols *symbols)
{
    ARRAY_FOR(object, symbols->objects) {
        dwarf_end((*object)->dwarf);
        elf_end((*object)->elf);
        ARRAY_FREE((*object)->functions);
        free(*object);
    }
    ARRAY_FREE(symbols->objects);
    intern_free(&symbols->keys);
}
