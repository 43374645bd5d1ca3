#include "libpat-c/core/build_id.h"

#include <string.h>

static size_t padded(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

static void append_build_id(char *text, const char *notes, const ElfW(Phdr) * part)
{
    size_t alignment = part->p_align == 8 ? 8 : 4;
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= part->p_memsz;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
        size_t contents = padded(at + sizeof *note + note->n_namesz, alignment);
        at = padded(contents + note->n_descsz, alignment);
        if (note->n_type != NT_GNU_BUILD_ID || note->n_namesz != sizeof ELF_NOTE_GNU ||
            note->n_descsz > LONGEST_BUILD_ID || *text != '\0' ||
            memcmp(note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) != 0)
            continue;
        text[2 * note->n_descsz] = '\0';
        for (size_t i = 0; i < 2 * note->n_descsz; i++)
            text[i] = "0123456789abcdef"[(unsigned char)notes[contents + i / 2] >> (i % 2 ? 0 : 4) & 15];
    }
}

bool object_holds(const struct dl_phdr_info *object, uintptr_t address)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        if (part->p_type == PT_LOAD && address - object->dlpi_addr - part->p_vaddr < part->p_memsz)
            return true;
    }
    return false;
}

void build_id_of(const struct dl_phdr_info *object, char text[BUILD_ID_TEXT_SIZE])
{
    *text = '\0';
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        if (part->p_type == PT_NOTE)
            append_build_id(text, (const char *)(object->dlpi_addr + part->p_vaddr), part);
    }
}
