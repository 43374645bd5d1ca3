#include "fadapt/driver/compiler.h"

#include "fadapt/driver/child.h"
#include "fadapt/driver/home.h"
#include "fadapt/driver/request.h"
#include "rif/base/path.h"

#include <string.h>
#include <unistd.h>

/* The file that a shell would run, or NULL. */
static const char *locate(const char *name)
{
    if (strchr(name, '/') != NULL)
        return path_is_program(name) ? name : NULL;
    return path_search(name, NULL);
}

bool names_program(const char *word, bool first)
{
    if (word[0] == '-' || word[0] == '@' || is_input_name(word))
        return false;
    return locate(word) != NULL || (first && access(word, F_OK) != 0);
}

static bool accepts(const word_list *compiler, const char *options)
{
    word_list command = {0};
    words_add_all(&command, compiler);
    words_add_split(&command, options);
    return child_run(&command, NULL).status == 0;
}

bool compiler_is_gcc(const word_list *compiler)
{
    const char *path = locate(compiler->items[0]);
    char *real = path ? realpath(path, NULL) : NULL;
    bool by_name = real && (strstr(path_base(real), "gfortran") != NULL || strstr(path_base(real), "gcc") != NULL);
    free(real);
    return by_name || accepts(compiler, "-dumpspecs");
}

bool compiler_is_clang(const word_list *compiler)
{
    return accepts(compiler, "-Werror " CLANG_INSTRUMENT " -E -x c /dev/null");
}

bool compiler_find(word_list *compiler)
{
    const char *first = locate(compiler->items[0]);
    bool is_our_link = first && strchr(compiler->items[0], '/') == NULL && path_leads_to(first, home_program());
    const char *other = is_our_link ? path_search(compiler->items[0], home_program()) : NULL;
    if (other != NULL)
        compiler->items[0] = other;
    return first != NULL;
}
