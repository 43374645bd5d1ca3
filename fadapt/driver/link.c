#include "fadapt/driver/link.h"

#include "fadapt/driver/home.h"
#include "rif/base/path.h"
#include "rif/base/text.h"

#include <string.h>
#include <unistd.h>

/* libc has empty hooks for C functions. */
#define RIVALS "c c.* mpi mpi.* mpi_* mpich* mpifort* mpicxx* fmpich* mpigf* pmpi*"

void link_add_libraries(word_list *words, bool always)
{
    /* -lpatf holds -lpat, so either wrapper links the objects of both. */
    WORDS_ADD(words, always ? "-Wl,--push-state,-Bdynamic,--no-as-needed" : "-Wl,--push-state,-Bdynamic,--as-needed",
              "-lpatf", "-Wl,--pop-state");
}

void link_add_folders(word_list *words)
{
    const char *folder = home_libraries();
    WORDS_ADD(words, xasprintf("-L%s", folder));
    if (strchr(folder, ',') == NULL)
        WORDS_ADD(words, xasprintf("-Wl,-rpath,%s", folder));
    else
        WORDS_ADD(words, "-Xlinker", "-rpath", "-Xlinker", folder);
}

static bool is_rival_file(const char *path)
{
    const char *name = path_base(path);
    return starts_with(name, "lib") && word_is(name + strlen("lib"), RIVALS) &&
           (ends_with(name, ".a") || strstr(name, ".so") != NULL);
}

static bool is_rival_name(const char *name)
{
    return name[0] == ':' ? is_rival_file(name + 1) : word_is(name, RIVALS);
}

static bool list_names_rival(const char *list)
{
    char *copy = xstrdup(list), *rest = copy;
    bool found = false;
    while (rest != NULL && !found)
        found = link_names_rival(strsep(&rest, ","), NULL);
    free(copy);
    return found;
}

bool link_names_rival(const char *word, const char *value)
{
    if (value != NULL)
        return word_is(word, "-l") ? is_rival_name(value) : word_is(word, "-Xlinker") && link_names_rival(value, NULL);
    if (starts_with(word, "-Wl,"))
        return list_names_rival(word + strlen("-Wl,"));
    return starts_with(word, "-l") ? is_rival_name(word + strlen("-l")) : word[0] != '-' && is_rival_file(word);
}

static bool links_mpi(const word_list *compiler, const word_list *arguments)
{
    ARRAY_FOR(word, *compiler) {
        if (starts_with(path_base(*word), "mpi"))
            return true;
    }
    ARRAY_FOR(word, *arguments) {
        if (strstr(path_base(*word), "mpi") != NULL && link_names_rival(*word, NULL))
            return true;
    }
    return false;
}

void link_add_mpi_wrappers(word_list *words, const word_list *compiler, const word_list *arguments)
{
    char *script = xasprintf("%s/libpatmpi.so", home_libraries());
    if (links_mpi(compiler, arguments) && access(script, F_OK) == 0)
        WORDS_ADD(words, "-Wl,--push-state,-Bdynamic,--no-as-needed", "-lpatmpi", "-Wl,--pop-state");
    free(script);
}
