#include "libpat-c/patch/plan/choice.h"

#include "libpat-c/patch/plan/reach.h"
#include "libpat-c/symbols/names.h"
#include "rif/base/path.h"
#include "rif/base/text.h"

#include <gelf.h>
#include <regex.h>
#include <string.h>

#define OUT_OF_REACH                                                                                                   \
    "it lies in libc, MPI or another shared library that is left alone; -g counts many such calls, and samples show "  \
    "all"

struct word {
    const char *text;
    bool is_pattern, is_used;
    bool is_spent; /* it is not looked for in the compiler's libraries */
    regex_t pattern;
    const char *excuse; /* why it means nothing that can be traced */
};

struct spellings {
    const char *symbol, *name, *qualified, *upper_case;
    bool is_cpp;
};

struct chooser {
    struct choice choice;
    ARRAY(struct word) words;
    bool has_symbol_table; /* the program has */
    /* The object at hand. */
    const struct program *program;
    size_t number;
    bool *is_chosen;
};

static const char *keep(struct chooser *chooser, char *text)
{
    const char *kept = intern_string(&chooser->choice.strings, text);
    free(text);
    return kept;
}

static void add_word(struct chooser *chooser, const char *text)
{
    struct word word = {.text = intern_string(&chooser->choice.strings, text), .is_pattern = *text == '/'};
    ARRAY_FOR(earlier, chooser->words) {
        if (earlier->text == word.text)
            return;
    }
    if (word.is_pattern && regcomp(&word.pattern, text + 1, REG_EXTENDED | REG_NOSUB) != 0)
        ARRAY_PUSH(chooser->choice.skipped, (struct skipped){word.text, "that is no valid regular expression"});
    else
        ARRAY_PUSH(chooser->words, word);
}

static struct spellings spellings_of(struct chooser *chooser, const char *symbol)
{
    struct routine_name routine =
        name_of_symbol(&chooser->choice.strings, object_telling_symbol(&chooser->program->object, symbol), false);
    const char *qualified =
        *routine.module ? keep(chooser, xasprintf("%s::%s", routine.module, routine.name)) : routine.name;
    return (struct spellings){symbol, routine.name, qualified,
                              name_in_upper_case(&chooser->choice.strings, routine.name), routine.is_cpp};
}

/* Any outer namespaces may be left out, and so may the arguments of a template. */
static bool matches_cpp(const char *word, const char *qualified)
{
    size_t length = strlen(word);
    for (const char *at = qualified; (at = strstr(at, word)) != NULL; at++) {
        bool is_bare = at == qualified || (at - qualified >= 2 && starts_with(at - 2, "::"));
        /* "operator()" has lost its brackets, as a list of parameters does. */
        if (is_bare && (at[length] == '\0' || strcmp(at + length, "()") == 0 ||
                        (at[length] == '<' && strstr(at, ">::") == NULL && ends_with(at, ">"))))
            return true;
    }
    return false;
}

/* Fortran's names match in any case. A name in upper case also finds an internal or BIND(C) procedure, whose symbol
 * looks like C's. */
static bool matches(const struct word *word, const struct spellings *names)
{
    if (word->is_pattern)
        return regexec(&word->pattern, names->symbol, 0, NULL, 0) == 0 ||
               regexec(&word->pattern, names->name, 0, NULL, 0) == 0 ||
               regexec(&word->pattern, names->qualified, 0, NULL, 0) == 0;
    size_t length = strlen(word->text);
    if (strncmp(word->text, names->symbol, length) == 0 && strchr(".@", names->symbol[length]) != NULL)
        return true;
    if (names->is_cpp)
        return matches_cpp(word->text, names->qualified);
    if (strcmp(names->name, names->upper_case) == 0)
        return strcasecmp(word->text, names->name) == 0 || strcasecmp(word->text, names->qualified) == 0;
    return strcmp(word->text, names->upper_case) == 0 && strcmp(names->name, "main") != 0;
}

/* Entering these is no call of the routine whose name they bear. */
static const char *why_only_a_part(const char *symbol)
{
    if (strstr(symbol, ".cold") != NULL)
        return "it is the cold part of a function, which is not entered by a call";
    if (strstr(symbol, ".part.") != NULL)
        return "the compiler split it off a function and inlined the rest, so its count would be wrong";
    if (strstr(symbol, "._omp_fn.") != NULL || strstr(symbol, "._omp_cpyfn.") != NULL)
        return "it is the body of an OpenMP construct; use -g omp";
    if (starts_with(symbol, "_ZT"))
        return "it is a thunk, which only leads to another function";
    if (ends_with(symbol, ".resolver"))
        return "it only picks a version of a function, before PAT starts";
    if (starts_with(symbol, "master.") && symbol[strlen("master.")] <= '9')
        return "it is the body that ENTRY statements share; trace the entries";
    return NULL;
}

static const char *why_not(const struct chooser *chooser, const GElf_Sym *symbol, const char *name)
{
    if (symbol->st_shndx == SHN_UNDEF)
        return OUT_OF_REACH;
    if (object_is_fortran_start(&chooser->program->object, name))
        return "it only starts the Fortran main program; trace MAIN";
    if (GELF_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC)
        return "it is an indirect function, chosen at run time; trace the versions that it chooses from";
    const struct object_symbol *function = object_function_at(&chooser->program->object, symbol->st_value);
    return function != NULL && function->address == symbol->st_value ? why_only_a_part(name) : "it has no code";
}

static void offer(struct chooser *chooser, const GElf_Sym *symbol, const char *name)
{
    const struct object_file *object = &chooser->program->object;
    struct spellings names = spellings_of(chooser, name);
    ARRAY_FOR(word, chooser->words) {
        if (word->is_spent || !matches(word, &names))
            continue;
        const char *excuse = why_not(chooser, symbol, name);
        if (word->excuse == NULL || symbol->st_shndx != SHN_UNDEF)
            word->excuse = excuse;
        word->is_used |= excuse == NULL;
        if (excuse == NULL)
            chooser->is_chosen[object_function_at(object, symbol->st_value) - object->functions.items] = true;
    }
}

static void offer_symbols(struct chooser *chooser, Elf *elf)
{
    GElf_Shdr about;
    GElf_Sym symbol;
    for (Elf_Scn *section = NULL; elf != NULL && (section = elf_nextscn(elf, section)) != NULL;) {
        if (gelf_getshdr(section, &about) == NULL || (about.sh_type != SHT_SYMTAB && about.sh_type != SHT_DYNSYM))
            continue;
        chooser->has_symbol_table |= chooser->number == 0 && about.sh_type == SHT_SYMTAB;
        Elf_Data *data = elf_getdata(section, NULL);
        for (int i = 0; data != NULL && gelf_getsym(data, i, &symbol) != NULL; i++) {
            const char *name = elf_strptr(elf, about.sh_link, symbol.st_name);
            int type = GELF_ST_TYPE(symbol.st_info);
            if (name != NULL && *name != '\0' && (type == STT_FUNC || type == STT_GNU_IFUNC))
                offer(chooser, &symbol, name);
        }
    }
}

static void skip_unused_words(struct chooser *chooser)
{
    const char *missing =
        chooser->has_symbol_table
            ? "the program and the libraries that it starts with have no such function; it may have been inlined "
              "(nm lists those they have)"
            : "the program is stripped; samples and the groups of -g are still measured";
    ARRAY_FOR(word, chooser->words) {
        if (!word->is_used)
            ARRAY_PUSH(chooser->choice.skipped, (struct skipped){word->text, word->excuse ? word->excuse : missing});
        if (word->is_pattern)
            regfree(&word->pattern);
    }
}

/* An internal procedure has a symbol like C's, which is local and so names its source. */
static bool is_fortran(struct chooser *chooser, const struct object_symbol *function)
{
    const char *suffix = function->file ? strrchr(function->file, '.') : NULL;
    struct routine_name routine = name_of_symbol(&chooser->choice.strings, function->name, false);
    return !(routine.is_unsure || routine.is_cpp) || (suffix != NULL && (suffix[1] == 'f' || suffix[1] == 'F'));
}

static void list_candidates(struct chooser *chooser)
{
    const struct object_file *object = &chooser->program->object;
    ARRAY_FOR(function, object->functions) {
        if (!chooser->is_chosen[function - object->functions.items])
            continue;
        const char *title = spellings_of(chooser, function->name).qualified;
        if (strcmp(title, function->name) != 0)
            title = keep(chooser, xasprintf("%s (%s)", title, function->name));
        if (chooser->number > 0)
            title = keep(chooser, xasprintf("%s in %s", title, path_base(chooser->program->path)));
        ARRAY_PUSH(chooser->choice.candidates, (struct candidate){chooser->number, function->address, function->name,
                                                                  title, is_fortran(chooser, function)});
    }
}

static void search_object(struct chooser *chooser, const struct program *objects, size_t number)
{
    const struct object_file *object = &objects[number].object;
    chooser->program = &objects[number];
    chooser->number = number;
    chooser->is_chosen = xcalloc(object->functions.count, sizeof(bool));
    offer_symbols(chooser, object->elf);
    offer_symbols(chooser, object->companion ? object->companion : object->system_part);
    list_candidates(chooser);
    free(chooser->is_chosen);
}

/* False if none is left. */
static bool spend_words(struct chooser *chooser)
{
    bool has_more = false;
    ARRAY_FOR(word, chooser->words) {
        word->is_spent = word->is_used || word->is_pattern;
        has_more |= !word->is_spent;
    }
    return has_more;
}

struct choice choice_make(const struct program *objects, size_t count, const char *words)
{
    struct chooser chooser = {0};
    char *copy = xstrdup(words), *rest = NULL;
    for (char *line = strtok_r(copy, "\r\n", &rest); line != NULL; line = strtok_r(NULL, "\r\n", &rest))
        add_word(&chooser, line);
    enum reach *reach = reach_of(objects, count);
    for (size_t i = 0; i < count; i++) {
        if (reach[i] == REACH_ALL)
            search_object(&chooser, objects, i);
    }
    for (size_t i = 0; i < count; i++) {
        if (reach[i] == REACH_BY_NAME && spend_words(&chooser))
            search_object(&chooser, objects, i);
    }
    skip_unused_words(&chooser);
    free(copy);
    free(reach);
    ARRAY_FREE(chooser.words);
    return chooser.choice;
}
