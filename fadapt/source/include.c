#include "fadapt/source/include.h"

#include "rif/base/path.h"

#include <string.h>
#include <unistd.h>

bool is_library_header(const char *name)
{
    static const char *const headers[] = {"mpif.h", "omp_lib.h", "openacc_lib.h"};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (strcmp(headers[i], name) == 0)
            return true;
    return false;
}

static char *find_in(const char *folder, const char *name)
{
    char *path = name[0] == '/' || strcmp(folder, ".") == 0 ? xstrdup(name) : xasprintf("%s/%s", folder, name);
    if (access(path, F_OK) == 0)
        return path;
    free(path);
    return NULL;
}

static char *find_beside(const char *file, const char *name)
{
    char *folder = path_folder(file);
    char *path = find_in(folder, name);
    free(folder);
    return path;
}

/* A library's header stays an INCLUDE line, for the compiler to find, unless it lies beside the source. */
char *find_include(const struct source *source, const char *name)
{
    char *path = NULL;
    if (source->dialect->preprocessed)
        path = find_beside(intern_key(&source->files, source->main_file), name);
    if (path == NULL)
        path = find_beside(source->path, name);
    if (is_library_header(name))
        return path;
    ARRAY_FOR(folder, source->dialect->include_folders)
        if (path == NULL)
            path = find_in(*folder, name);
    return path;
}
