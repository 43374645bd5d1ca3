#include "libpat-c/symbols/object_file.h"

#include "libpat-c/symbols/probe_section.h"
#include "rif/base/path.h"
#include "rif/base/shortage.h"
#include "rif/base/system.h"
#include "rif/base/text.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <libdeflate.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The caller frees it. */
static char *build_id_in(Elf *elf)
{
    const void *bytes = NULL;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    struct text id = {0};
    for (ssize_t i = 0; i < length; i++)
        text_printf(&id, "%02x", ((const unsigned char *)bytes)[i]);
    return text_take(&id);
}

static bool has_build_id(Elf *elf, const char *wanted)
{
    char *id = build_id_in(elf);
    bool same = wanted == NULL || strcmp(id, wanted) == 0;
    free(id);
    return same;
}

/* Its index, or one that no section has. */
static size_t probe_section_of(Elf *elf)
{
    size_t names = 0;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; elf_getshdrstrndx(elf, &names) == 0 && (section = elf_nextscn(elf, section));) {
        const char *name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name != NULL && strcmp(name, PROBE_SECTION) == 0)
            return elf_ndxscn(section);
    }
    return SIZE_MAX;
}

/* A file symbol heads the local symbols of its source, which tells static functions of one name apart. */
static void add_functions(struct object_file *object, Elf *elf, Elf_Scn *section, const GElf_Shdr *header)
{
    Elf_Data *data = elf_getdata(section, NULL);
    const char *file = NULL;
    size_t probes = probe_section_of(elf);
    GElf_Sym symbol;
    for (int i = 0; data != NULL && gelf_getsym(data, i, &symbol) != NULL; i++) {
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        bool is_local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
        if (name != NULL && *name == '\0')
            name = NULL;
        if (GELF_ST_TYPE(symbol.st_info) == STT_FILE)
            file = name;
        else if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && name != NULL && symbol.st_value != 0 &&
                 symbol.st_shndx != probes)
            ARRAY_PUSH(object->functions,
                       (struct object_symbol){symbol.st_value, symbol.st_size, name, is_local ? file : NULL, is_local});
    }
}

static int compare_addresses(const void *left, const void *right)
{
    const struct object_symbol *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

/* Of several names for one function, a global one without leading underscores is what its callers wrote. */
static int compare_preferred_first(const void *left, const void *right)
{
    const struct object_symbol *a = left, *b = right;
    if (a->address != b->address)
        return compare_addresses(a, b);
    if (a->is_local != b->is_local)
        return a->is_local - b->is_local;
    size_t a_marks = strspn(a->name, "_"), b_marks = strspn(b->name, "_");
    return a_marks != b_marks ? (a_marks > b_marks) - (a_marks < b_marks) : strcmp(a->name, b->name);
}

static void read_functions(struct object_file *object, Elf *elf)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; elf != NULL && (section = elf_nextscn(elf, section)) != NULL;) {
        if (gelf_getshdr(section, &header) != NULL && (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
            add_functions(object, elf, section, &header);
    }
    die_if_library_lacked_memory();
}

void object_sort_functions(struct object_file *object)
{
    if (object->functions.count == 0)
        return;
    struct object_symbol *items = object->functions.items;
    qsort(items, object->functions.count, sizeof *items, compare_preferred_first);
    size_t kept = 1;
    for (size_t i = 1; i < object->functions.count; i++) {
        if (items[i].address != items[kept - 1].address)
            items[kept++] = items[i];
    }
    object->functions.count = kept;
}

/* Frees PATH. */
static Elf *open_elf(char *path, const char *build_id)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    free(path);
    if (fd < 0)
        return NULL;
    errno = 0;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    /* The names would be lost for good, while the spool can still be collected where there is more memory. */
    if (elf_kind(elf) == ELF_K_ELF && elf_cntl(elf, ELF_C_FDREAD) != 0)
        die_if_out_of_memory();
    if (elf != NULL && (elf_kind(elf) != ELF_K_ELF || elf_rawfile(elf, NULL) == NULL || !has_build_id(elf, build_id))) {
        elf_end(elf);
        elf = NULL;
    }
    die_if_library_lacked_memory();
    close(fd);
    return elf;
}

/* Frees PATH. Many compilers give no build id unless asked, and then only the link's CHECKSUM proves the file. */
static Elf *open_linked(char *path, const char *build_id, GElf_Word checksum)
{
    Elf *elf = open_elf(path, build_id);
    if (elf == NULL || *build_id != '\0')
        return elf;
    size_t size = 0;
    const char *bytes = elf_rawfile(elf, &size);
    if (bytes != NULL && libdeflate_crc32(0, bytes, size) == checksum)
        return elf;
    elf_end(elf);
    return NULL;
}

static Elf *open_companion(Elf *elf, const char *path, const char *build_id)
{
    GElf_Word checksum = 0;
    const char *name = dwelf_elf_gnu_debuglink(elf, &checksum);
    if (name == NULL)
        return NULL;
    char *folder = path_folder(path);
    Elf *companion = open_linked(xasprintf("%s/%s", folder, name), build_id, checksum);
    if (companion == NULL)
        companion = open_linked(xasprintf("%s/.debug/%s", folder, name), build_id, checksum);
    free(folder);
    return companion;
}

struct object_file object_open(const char *path, const char *build_id)
{
    struct object_file object = {0};
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (object.elf = open_elf(xstrdup(path), build_id)) == NULL)
        return object;
    object.changed = file_time(&status);
    char *id = build_id_in(object.elf);
    object.companion = open_companion(object.elf, path, id);
    if (strlen(id) > 2)
        object.system_part = open_elf(xasprintf("/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2), id);
    free(id);
    read_functions(&object, object.elf);
    read_functions(&object, object.companion ? object.companion : object.system_part);
    object_sort_functions(&object);
    return object;
}

void object_close(struct object_file *object)
{
    elf_end(object->elf);
    elf_end(object->companion);
    elf_end(object->system_part);
    ARRAY_FREE(object->functions);
}

const struct object_symbol *object_function_at(const struct object_file *object, uint64_t address)
{
    size_t low = 0, high = object->functions.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (object->functions.items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct object_symbol *symbol = low > 0 ? &object->functions.items[low - 1] : NULL;
    return symbol != NULL && (address == symbol->address || address - symbol->address < symbol->size) ? symbol : NULL;
}

bool object_is_fortran_start(const struct object_file *object, const char *symbol)
{
    if (strcmp(symbol, "main") != 0)
        return false;
    ARRAY_FOR(function, object->functions) {
        if (strcmp(function->name, "MAIN__") == 0)
            return true;
    }
    return false;
}

bool object_mentions(const struct object_file *object, const char *name)
{
    Elf *elf = object->elf;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;) {
        const Elf_Data *data =
            gelf_getshdr(section, &header) && header.sh_type == SHT_STRTAB ? elf_getdata(section, NULL) : NULL;
        if (data != NULL && data->d_buf != NULL && memmem(data->d_buf, data->d_size, name, strlen(name) + 1) != NULL)
            return true;
    }
    return false;
}

const char *object_telling_symbol(const struct object_file *object, const char *symbol)
{
    bool holds_main_program = strcmp(symbol, "main") == 0 && !object_is_fortran_start(object, symbol) &&
                              object_mentions(object, "_gfortran_set_args");
    return holds_main_program ? "MAIN__" : symbol;
}
