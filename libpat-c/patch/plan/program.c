#include "libpat-c/patch/plan/program.h"

#include "libpat-c/patch/plan/nameless.h"
#include "libpat-c/symbols/x86_vector.h"

#include <gelf.h>
#include <string.h>

const struct section *program_section(const struct program *program, uint64_t address)
{
    ARRAY_FOR(section, program->sections) {
        if (address - section->address < section->size)
            return section;
    }
    return NULL;
}

bool program_read(const struct program *program, uint64_t address, void *value, size_t size)
{
    const struct section *section = program_section(program, address);
    if (section == NULL || section->address + section->size - address < size)
        return false;
    memcpy(value, section->bytes + (address - section->address), size);
    return true;
}

/* As an instruction without a name, whose only operand is the one in memory. RAX stands for all other registers. */
static void describe_vector(const struct vector_instruction *vector, const uint8_t *bytes, uint64_t address,
                            cs_insn *instruction)
{
    static const x86_reg bases[] = {[VECTOR_BASE_RIP] = X86_REG_RIP,
                                    [VECTOR_BASE_RSP] = X86_REG_RSP,
                                    [VECTOR_BASE_RBP] = X86_REG_RBP,
                                    [VECTOR_BASE_OTHER] = X86_REG_RAX};
    cs_detail *detail = instruction->detail;
    *instruction = (cs_insn){.id = X86_INS_INVALID, .address = address, .size = vector->size, .detail = detail};
    memcpy(instruction->bytes, bytes, vector->size);
    memset(detail, 0, sizeof *detail);
    detail->x86.op_count = vector->base != VECTOR_NO_MEMORY;
    detail->x86.operands[0] = (cs_x86_op){.type = X86_OP_MEM,
                                          .mem = {.base = bases[vector->base],
                                                  .index = vector->has_index ? X86_REG_RAX : X86_REG_INVALID,
                                                  .disp = vector->displacement}};
}

bool program_decode(const struct program *program, uint64_t address, cs_insn *instruction)
{
    const struct section *section = program_section(program, address);
    if (section == NULL || !section->is_code)
        return false;
    const uint8_t *bytes = section->bytes + (address - section->address);
    size_t size = section->address + section->size - address;
    struct vector_instruction vector;
    if (!vector_decode(bytes, size, &vector))
        return cs_disasm_iter(program->decoder, &bytes, &size, &address, instruction);
    describe_vector(&vector, bytes, address, instruction);
    return true;
}

const char *program_slot_name(const struct program *program, uint64_t slot)
{
    Elf *elf = program->object.elf;
    GElf_Shdr about;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;) {
        Elf_Data *data = gelf_getshdr(section, &about) && about.sh_type == SHT_RELA ? elf_getdata(section, NULL) : NULL;
        GElf_Rela relocation;
        GElf_Sym symbol;
        for (int i = 0; data != NULL && gelf_getrela(data, i, &relocation) != NULL; i++) {
            Elf_Scn *table = relocation.r_offset == slot ? elf_getscn(elf, about.sh_link) : NULL;
            if (table != NULL && gelf_getsym(elf_getdata(table, NULL), (int)GELF_R_SYM(relocation.r_info), &symbol) &&
                gelf_getshdr(table, &about))
                return elf_strptr(elf, about.sh_link, symbol.st_name);
        }
    }
    return NULL;
}

const char *program_callee_name(struct program *program, uint64_t address)
{
    const struct object_symbol *callee = object_function_at(&program->object, address);
    if (callee != NULL)
        return callee->name;
    uint32_t number = intern_add(&program->stubs, &address, sizeof address);
    if (number == program->stub_targets.count)
        ARRAY_PUSH(program->stub_targets, object_stub_target(&program->object, address));
    return program->stub_targets.items[number];
}

void program_mark_target(struct program *program, uint64_t address)
{
    const struct section *section = program_section(program, address);
    if (section != NULL && section->is_code)
        section->is_target[address - section->address] = true;
}

bool program_is_target(const struct program *program, uint64_t address)
{
    const struct section *section = program_section(program, address);
    return section != NULL && section->is_code && section->is_target[address - section->address];
}

bool instruction_is(const cs_insn *instruction, cs_group_type group)
{
    return memchr(instruction->detail->groups, (int)group, instruction->detail->groups_count) != NULL;
}

uint64_t instruction_target(const cs_insn *instruction)
{
    const cs_x86 *x86 = &instruction->detail->x86;
    bool branches = instruction_is(instruction, CS_GRP_JUMP) || instruction_is(instruction, CS_GRP_CALL) ||
                    instruction_is(instruction, CS_GRP_BRANCH_RELATIVE);
    return branches && x86->op_count == 1 && x86->operands[0].type == X86_OP_IMM ? (uint64_t)x86->operands[0].imm : 0;
}

const cs_x86_op *instruction_memory(const cs_insn *instruction)
{
    const cs_x86 *x86 = &instruction->detail->x86;
    for (int i = 0; i < x86->op_count; i++) {
        if (x86->operands[i].type == X86_OP_MEM)
            return &x86->operands[i];
    }
    return NULL;
}

/* Whatever looks like a long jump, a call or a LEA counts, so that no code needs decoding. */
static void mark_targets_of_code(struct program *program, const struct section *section)
{
    for (uint64_t at = 2; at + sizeof(int32_t) <= section->size; at++) {
        uint8_t first = section->bytes[at - 2], second = section->bytes[at - 1];
        if (second != 0xe8 && second != 0xe9 && !(first == 0x0f && (second & 0xf0) == 0x80) &&
            !(first == 0x8d && (second & 0xc7) == 0x05))
            continue;
        int32_t distance = 0;
        memcpy(&distance, section->bytes + at, sizeof distance);
        program_mark_target(program, section->address + at + sizeof distance + (uint64_t)distance);
    }
}

static void mark_targets_of_data(struct program *program, const struct section *section)
{
    for (uint64_t at = -section->address % sizeof(uint64_t); at + sizeof(uint64_t) <= section->size;
         at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, section->bytes + at, sizeof word);
        program_mark_target(program, word);
    }
}

/* The pointers of a position-independent program are in its relocations. Its small integers are no addresses. */
static void read_section(struct program *program, Elf_Scn *source, bool *holds_pointers)
{
    GElf_Shdr about;
    const Elf_Data *data = elf_rawdata(source, NULL);
    if (gelf_getshdr(source, &about) == NULL || !(about.sh_flags & SHF_ALLOC) || data == NULL || data->d_buf == NULL)
        return;
    struct section section = {about.sh_addr, data->d_size, data->d_buf, (about.sh_flags & SHF_EXECINSTR) != 0, NULL};
    if (section.is_code)
        section.is_target = xcalloc(section.size, 1);
    holds_pointers[program->sections.count] =
        about.sh_type == SHT_RELA ||
        (about.sh_type == SHT_PROGBITS && !section.is_code && (program->is_fixed || (about.sh_flags & SHF_WRITE)));
    ARRAY_PUSH(program->sections, section);
}

static void read_sections(struct program *program)
{
    size_t count = 0;
    elf_getshdrnum(program->object.elf, &count);
    bool *holds_pointers = xcalloc(count, sizeof *holds_pointers);
    for (Elf_Scn *source = NULL; (source = elf_nextscn(program->object.elf, source)) != NULL;)
        read_section(program, source, holds_pointers);
    ARRAY_FOR(section, program->sections) {
        if (section->is_code)
            mark_targets_of_code(program, section);
        else if (holds_pointers[section - program->sections.items])
            mark_targets_of_data(program, section);
    }
    free(holds_pointers);
}

struct program program_open(const char *path, const char *build_id)
{
    /* The kernel's own code in the process has a name but no file. */
    return (struct program){path, .object = strchr(path, '/') ? object_open(path, build_id) : (struct object_file){0}};
}

bool program_study(struct program *program)
{
    GElf_Ehdr header;
    Elf *elf = program->object.elf;
    if (program->findings != NULL)
        return true;
    if (gelf_getehdr(elf, &header) == NULL || header.e_machine != EM_X86_64 ||
        cs_open(CS_ARCH_X86, CS_MODE_64, &program->decoder) != CS_ERR_OK)
        return false;
    cs_option(program->decoder, CS_OPT_DETAIL, CS_OPT_ON);
    nameless_add(&program->object);
    program->frames = dwarf_getcfi_elf(elf);
    program->findings = xcalloc(program->object.functions.count, sizeof *program->findings);
    program->is_fixed = header.e_type == ET_EXEC;
    read_sections(program);
    return true;
}
