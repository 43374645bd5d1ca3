/* The instructions of the sampled source lines, from the functions in which their samples fell. */
#include "analyzers/page/sections.h"
#include "config.h"

#ifdef HAVE_CAPSTONE

#include "analyzers/page/sampled.h"
#include "libpat-c/symbols/symbols.h"
#include "libpat-c/symbols/x86_vector.h"

#include <capstone.h>
#include <elf.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_DECODED = 200000, /* instructions, of the hottest functions */
    MOST_KEPT = 40000
};

struct listing {
    struct section *section;
    const struct model *model;
    struct symbols symbols;
    struct intern lines;     /* the sampled ones, as the debug information spells them, */
    ARRAY(uint32_t) sources; /* and their rows of the sources */
    struct intern functions; /* that are listed */
    size_t decoded, kept;
};

/* NULL unless the file is still the one that ran. */
static struct symbol_file *open_object(struct listing *listing, const char *path)
{
    FOR_FACTS_NAMED(fact, &listing->model->run, FACT_BUILD_ID) {
        const char *blank = fact->process == RUN_NONE ? strchr(fact->value, ' ') : NULL;
        if (blank == NULL || strcmp(blank + 1, path) != 0)
            continue;
        char *build_id = xmemdup0(fact->value, (size_t)(blank - fact->value));
        struct symbol_file *file = symbols_open(&listing->symbols, path, build_id);
        free(build_id);
        bool may_be_rebuilt = file != NULL && blank == fact->value && symbols_file_time(file) > listing->model->start;
        return may_be_rebuilt ? NULL : file;
    }
    return NULL;
}

/* The line to which ADDRESS belongs, as a key of the listing's lines; the caller frees it. */
static char *line_at(struct listing *listing, struct symbol_file *file, uint64_t address, int *line)
{
    code_places places = {0};
    symbols_locate(&listing->symbols, file, address, &places);
    *line = ARRAY_LAST(places).line;
    char *key = xasprintf("%d %s", *line, ARRAY_LAST(places).file ?: "");
    ARRAY_FREE(places);
    return key;
}

static void note_line(struct listing *listing, struct symbol_file *file, const struct run_location *place)
{
    int line;
    char *key = line_at(listing, file, place->address, &line);
    if (intern_add(&listing->lines, key, strlen(key)) == listing->sources.count)
        ARRAY_PUSH(listing->sources, place->source);
    free(key);
}

static void put_instruction(struct listing *listing, struct symbol_file *file, const cs_insn *instruction)
{
    int line;
    char *key = line_at(listing, file, instruction->address, &line);
    uint32_t number = intern_find(&listing->lines, key, strlen(key));
    free(key);
    if (number >= listing->sources.count)
        return;
    open_list(listing->section, NULL);
    put_number(listing->section, NULL, listing->sources.items[number]);
    put_number(listing->section, NULL, line);
    put_number(listing->section, NULL, (double)instruction->address);
    put_text(listing->section, NULL, instruction->mnemonic);
    put_text(listing->section, NULL, instruction->op_str);
    close_list(listing->section);
    listing->kept++;
}

static bool open_decoder(unsigned machine, csh *decoder)
{
    if (machine == EM_X86_64)
        return cs_open(CS_ARCH_X86, CS_MODE_64, decoder) == CS_ERR_OK;
    return machine == EM_AARCH64 && cs_open(CS_ARCH_ARM64, CS_MODE_ARM, decoder) == CS_ERR_OK;
}

/* Capstone 4 takes the index register for a vector if another operand is one of the upper sixteen. */
static bool has_false_index(const cs_insn *instruction)
{
    const char *memory = strchr(instruction->op_str, '['), *vector = memory ? strstr(memory, "mm") : NULL;
    return vector != NULL && vector < strchrnul(memory, ']') && strstr(instruction->mnemonic, "gather") == NULL &&
           strstr(instruction->mnemonic, "scatter") == NULL;
}

static void spell_bytes(const struct function_code *code, size_t size, cs_insn *instruction)
{
    instruction->address = code->address;
    snprintf(instruction->mnemonic, sizeof instruction->mnemonic, "(vector)");
    char *text = instruction->op_str;
    for (size_t i = 0; i < size; i++)
        text += snprintf(text, sizeof " ff", i == 0 ? "%02x" : " %02x", code->bytes[i]);
}

/* Take the first instruction off CODE. A vector instruction that Capstone cannot read is given as its bytes. */
static bool take_instruction(csh decoder, struct function_code *code, cs_insn *instruction)
{
    struct vector_instruction vector;
    if (code->machine != EM_X86_64 || !vector_decode(code->bytes, code->size, &vector))
        return cs_disasm_iter(decoder, &code->bytes, &code->size, &code->address, instruction);
    struct function_code one = *code;
    one.size = vector.size;
    if (!cs_disasm_iter(decoder, &one.bytes, &one.size, &one.address, instruction) || one.size != 0 ||
        has_false_index(instruction))
        spell_bytes(code, vector.size, instruction);
    code->bytes += vector.size;
    code->size -= vector.size;
    code->address += vector.size;
    return true;
}

/* Past any other instruction that Capstone does not know, the start of the next is unknown; so the list ends there. */
static void put_function(struct listing *listing, struct symbol_file *file, const struct run_location *place)
{
    struct function_code code;
    if (!symbols_function_code(file, place->address, &code))
        return;
    const uint64_t key[] = {(uintptr_t)file, code.address};
    uint32_t known = intern_count(&listing->functions);
    csh decoder;
    if (intern_add(&listing->functions, key, sizeof key) < known || !open_decoder(code.machine, &decoder))
        return;
    open_record(listing->section, NULL);
    put_text(listing->section, "object", place->object);
    open_list(listing->section, "instructions");
    cs_insn *instruction = cs_malloc(decoder);
    for (; instruction != NULL && take_instruction(decoder, &code, instruction); listing->decoded++)
        put_instruction(listing, file, instruction);
    close_list(listing->section);
    close_record(listing->section);
    cs_free(instruction, 1);
    cs_close(&decoder);
}

static void put_functions(struct listing *listing, const sampled_list *all)
{
    const struct run_location *places = listing->model->run.locations.items;
    struct intern objects = {0};
    ARRAY(struct symbol_file *) files = {0};
    uint32_t *object_of = xcalloc(all->count, sizeof *object_of);
    open_list(listing->section, "changedObjects");
    for (size_t i = 0; i < all->count; i++) {
        const struct run_location *place = &places[all->items[i].location];
        object_of[i] =
            place->source == RUN_NONE ? INTERN_NONE : intern_add(&objects, place->object, strlen(place->object));
        if (object_of[i] == files.count) {
            ARRAY_PUSH(files, open_object(listing, place->object));
            if (ARRAY_LAST(files) == NULL)
                put_text(listing->section, NULL, place->object);
        }
        if (object_of[i] < files.count && files.items[object_of[i]] != NULL)
            note_line(listing, files.items[object_of[i]], place);
    }
    close_list(listing->section);
    open_list(listing->section, "functions");
    for (size_t i = 0; i < all->count && listing->decoded < MOST_DECODED && listing->kept < MOST_KEPT; i++) {
        if (object_of[i] < files.count && files.items[object_of[i]] != NULL)
            put_function(listing, files.items[object_of[i]], &places[all->items[i].location]);
    }
    close_list(listing->section);
    free(object_of);
    ARRAY_FREE(files);
    intern_free(&objects);
}

bool fill_machine_code(struct section *section, const struct page *page)
{
    struct listing listing = {.section = section, .model = page->model};
    sampled_list all = sampled_locations(page->model, page->scope);
    put_functions(&listing, &all);
    ARRAY_FREE(all);
    ARRAY_FREE(listing.sources);
    intern_free(&listing.lines);
    intern_free(&listing.functions);
    symbols_free(&listing.symbols);
    return true;
}

#else

bool fill_machine_code(struct section *section, const struct page *page)
{
    (void)page;
    put_text(section, "missingPackage", "libcapstone-dev");
    return true;
}

#endif
