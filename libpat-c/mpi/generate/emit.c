#include "libpat-c/mpi/generate/emit.h"

#include "libpat-c/mpi/wrapper.h"
#include "rif/base/text.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

struct form {
    const char *suffix;
    enum binding binding;
    bool is_large;
};

static const struct form forms[] = {
    {"", BINDING_C, false},
    {"_c", BINDING_C, true},
    {"_", BINDING_FORTRAN, false},
    {"_cptr_", BINDING_FORTRAN, false},
    {"_f08_", BINDING_F08, false},
    {"_f08_large_", BINDING_F08, true},
    {"_f08ts_", BINDING_F08_DESCRIPTORS, false},
    {"_f08ts_large_", BINDING_F08_DESCRIPTORS, true},
    /* Later releases of MPICH name the large-count forms so. */
    {"_c_f08_", BINDING_F08, true},
    {"_c_f08ts_", BINDING_F08_DESCRIPTORS, true},
};

struct shape {
    unsigned ierror, words;
};

static char *recased(char *text, int (*change)(int))
{
    for (char *letter = text; *letter != '\0'; letter++)
        *letter = (char)change(*letter);
    return text;
}

static void print_upper(const char *text)
{
    for (; *text != '\0' && *text != '$'; text++)
        putchar(toupper(*text));
}

static void emit_routine(const struct row *row)
{
    bool needs_no_world = strcmp(row->handler, "init") == 0 || strcmp(row->handler, "abort") == 0;
    printf("\nstatic const struct routine routine_%s = {{\"%s\", KIND_", row->name, row->name);
    print_upper(row->kind);
    printf("}, handle_%s, %d, {", row->handler, needs_no_world);
    for (size_t i = 0; i < row->arguments.count; i++) {
        if (!isalpha(row->arguments.items[i][0]))
            continue;
        printf("[ROLE_");
        print_upper(row->arguments.items[i]);
        printf("] = %zu, ", i + 1);
    }
    puts("}};");
}

static struct shape shape_of(const struct row *row, const struct form *form)
{
    bool is_c = form->binding == BINDING_C;
    unsigned given = 0, strings = 0;
    ARRAY_FOR(argument, row->arguments) {
        given += (is_c || strcmp(*argument, "-") != 0) && (form->is_large || strcmp(*argument, "+") != 0);
        strings += ends_with(*argument, "$");
    }
    return is_c ? (struct shape){0, given} : (struct shape){given, given + 1 + strings};
}

static void print_list(const char *format, unsigned count, const char *if_empty)
{
    for (unsigned i = 0; i < count; i++)
        printf("%s%sa%u", i ? ", " : "", format, i);
    if (count == 0)
        fputs(if_empty, stdout);
}

static void emit_wrapper(const struct row *row, const struct form *form, const char *symbol)
{
    struct shape shape = shape_of(row, form);
    unsigned words = shape.words <= FEW_WORDS ? FEW_WORDS : shape.words <= SOME_WORDS ? SOME_WORDS : MANY_WORDS;
    printf("EXPORTED int %s(", symbol);
    print_list("word ", shape.words, "void");
    printf(")\n{\n    static struct wrapper wrapper = {&routine_%s, \"%s\", %d, %d, %u, %u, 0, NULL};\n", row->name,
           symbol, form->binding, form->is_large, words, shape.ierror);
    if (form->binding == BINDING_C) {
        printf("    if (wrapper_may_jump(&wrapper))\n        return ((__typeof__(&%s))wrapper.next)(", symbol);
        print_list("", shape.words, "");
        puts(");");
    }
    printf("    return wrapper_run(&wrapper, (word[%u]){", words);
    print_list("", shape.words, "0");
    puts("});\n}");
}

/* The names that other Fortran compilers, or other options, give to SYMBOL. */
static void emit_aliases(const char *symbol, void *library)
{
    size_t stem = strlen(symbol) - 1;
    char *aliases[] = {xmemdup0(symbol, stem), recased(xmemdup0(symbol, stem), toupper), xasprintf("%s_", symbol)};
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (dlsym(library, aliases[i]) != NULL)
            printf("extern EXPORTED __typeof__(%s) %s __attribute__((alias(\"%s\")));\n", symbol, aliases[i], symbol);
        free(aliases[i]);
    }
}

void emit_wrappers(const struct row *row, void *library)
{
    bool has_routine = false;
    for (const struct form *form = forms; form < forms + COUNT_OF(forms); form++) {
        char *symbol = xasprintf("%s%s", row->name, form->suffix);
        if (dlsym(library, form->binding == BINDING_C ? symbol : recased(symbol, tolower)) != NULL) {
            if (!has_routine)
                emit_routine(row);
            has_routine = true;
            emit_wrapper(row, form, symbol);
            if (form->binding == BINDING_FORTRAN)
                emit_aliases(symbol, library);
        }
        free(symbol);
    }
}
