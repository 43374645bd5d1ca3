#include "libpat-c/launch/program.h"

#include "rif/base/memory.h"
#include "rif/base/message.h"
#include "rif/base/path.h"
#include "rif/base/sibling.h"
#include "rif/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The linker's name for this command's own header. */
extern const Elf64_Ehdr own_header __asm__("__ehdr_start");

/* A program in the current folder is found last, so that nobody need type "./". */
static char *search(const char *name)
{
    if (strchr(name, '/') != NULL)
        return path_is_program(name) ? xstrdup(name) : NULL;
    char *path = path_search(name, NULL);
    return path == NULL && path_is_program(name) ? xasprintf("./%s", name) : path;
}

static Elf_Scn *section_of_type(Elf *elf, unsigned type, GElf_Shdr *header)
{
    Elf_Scn *section = NULL;
    while ((section = elf_nextscn(elf, section)) != NULL) {
        if (gelf_getshdr(section, header) != NULL && header->sh_type == type)
            break;
    }
    return section;
}

static char *loader_of(Elf *elf)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(elf, &size);
    GElf_Phdr part;
    for (int i = 0; bytes != NULL && gelf_getphdr(elf, i, &part) != NULL; i++) {
        if (part.p_type == PT_INTERP && part.p_offset < size && part.p_filesz <= size - part.p_offset)
            return xmemdup0(bytes + part.p_offset, part.p_filesz);
    }
    return NULL;
}

static enum program_form read_elf(Elf *elf, struct program *program)
{
    const Elf64_Ehdr *header = elf64_getehdr(elf);
    if (header == NULL || header->e_machine != own_header.e_machine || header->e_phnum == 0 ||
        gelf_getphdr(elf, 0, &(GElf_Phdr){0}) == NULL)
        return PROGRAM_FOREIGN;
    program->is_stripped = section_of_type(elf, SHT_SYMTAB, &(GElf_Shdr){0}) == NULL;
    program->loader = loader_of(elf);
    return program->loader ? PROGRAM_DYNAMIC : PROGRAM_STATIC;
}

/* As a shell does, take any text for a script. */
static enum program_form read_form(int fd, struct program *program)
{
    char start[80];
    ssize_t length = pread(fd, start, sizeof start, 0);
    if (length <= 0)
        return PROGRAM_FOREIGN;
    if (length < SELFMAG || memcmp(start, ELFMAG, SELFMAG) != 0)
        return *start == '#' || memchr(start, '\0', (size_t)length) == NULL ? PROGRAM_SCRIPT : PROGRAM_FOREIGN;
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    enum program_form form = elf ? read_elf(elf, program) : PROGRAM_FOREIGN;
    elf_end(elf);
    return form;
}

static void read_rights(struct program *program)
{
    struct stat status;
    if (stat(program->path, &status) != 0 || program->form == PROGRAM_SCRIPT)
        return;
    program->is_set_id = status.st_mode & (S_ISUID | S_ISGID);
    program->is_privileged = ((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
                             ((status.st_mode & S_ISGID) && status.st_gid != getgid()) ||
                             (getuid() != 0 && getxattr(program->path, "security.capability", NULL, 0) > 0);
}

bool program_find(const char *name, struct program *program)
{
    *program = (struct program){.name = name, .path = search(name), .form = PROGRAM_UNREADABLE};
    if (program->path == NULL)
        return report_error("cannot run %s: %s; name an executable program", name, strerror(errno));
    elf_version(EV_CURRENT);
    int fd = open(program->path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        program->form = read_form(fd, program);
        close(fd);
    }
    read_rights(program);
    return true;
}

void program_free(struct program *program)
{
    free(program->path);
    free(program->loader);
}

static bool elf_defines(Elf *elf, const char *name)
{
    GElf_Shdr header = {0};
    Elf_Data *data = elf_getdata(section_of_type(elf, SHT_DYNSYM, &header), NULL);
    GElf_Sym symbol;
    for (int i = 0; data != NULL && gelf_getsym(data, i, &symbol) != NULL; i++) {
        const char *its_name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (symbol.st_shndx != SHN_UNDEF && its_name != NULL && strcmp(its_name, name) == 0)
            return true;
    }
    return false;
}

/* By the same marks as in mpi/library.h. */
static bool is_our_mpi(const char *path)
{
    int fd = *MPI_FAMILY != '\0' && strstr(path_base(path), "mpi") ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    bool is_ours = elf_defines(elf, strcmp(MPI_FAMILY, "openmpi") == 0 ? "OMPI_C_MPI_COMM_DUP_FN" : "MPIR_Dup_fn");
    elf_end(elf);
    close(fd);
    return is_ours;
}

/* LINE is "NAME => PATH (ADDRESS)" or "PATH (ADDRESS)". */
static void note_library(const char *line, struct program_needs *needs)
{
    const char *arrow = strstr(line, " => "), *end = strrchr(line, '(');
    const char *start = arrow ? arrow + strlen(" => ") : line + strspn(line, " \t");
    if (end == NULL || end < start + strlen(". "))
        return;
    char *path = xmemdup0(start, (size_t)(end - 1 - start));
    ARRAY_PUSH(needs->libraries, path);
    needs->has_our_mpi = needs->has_our_mpi || is_our_mpi(path);
    if (needs->sanitizer == NULL && starts_with(path_base(path), "libasan."))
        needs->sanitizer = path;
}

/* Only the loader knows all its rules of search. Its list runs none of the program's code. */
struct program_needs program_needs(const struct program *program)
{
    struct program_needs needs = {0};
    int fd = program->loader ? memfd_create("libraries", MFD_CLOEXEC) : -1, status = 0;
    FILE *list = fd >= 0 ? fdopen(fd, "r") : NULL;
    if (list == NULL)
        return needs;
    char *real = realpath(program->path, NULL), *line = NULL;
    sibling_run((const char *[]){program->loader, "--list", real ? real : program->path, NULL}, fd, &status);
    rewind(list);
    for (size_t size = 0; getline(&line, &size, list) > 0;)
        note_library(line, &needs);
    free(line);
    free(real);
    fclose(list);
    return needs;
}

void program_needs_free(struct program_needs *needs)
{
    ARRAY_FOR(library, needs->libraries)
        free(*library);
    ARRAY_FREE(needs->libraries);
}

void program_become(const struct program *program, char *const *words)
{
    execvp(program->path, words);
    die("cannot run %s: %s; see whether it starts without PAT", program->name, strerror(errno));
}
