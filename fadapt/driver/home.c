#include "fadapt/driver/home.h"

#include "rif/base/file.h"
#include "rif/base/memory.h"
#include "rif/base/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *home_program(void)
{
    static const char *path;
    if (path == NULL)
        path = realpath("/proc/self/exe", NULL);
    if (path == NULL)
        die("cannot find my own installation: %s; is /proc mounted?", strerror(errno));
    return path;
}

/* USUAL serves where a link leads from the prefix to the programs, so that ".." goes astray. */
static const char *find(const char *from_programs, const char *usual)
{
    char *folder = path_folder(home_program());
    char *path = xasprintf("%s/%s", folder, from_programs);
    const char *found = realpath(path, NULL);
    free(path);
    free(folder);
    return found ? found : usual;
}

const char *home_fadapt(void)
{
    return xasprintf("%s/fadapt", find(".", "."));
}

const char *home_libraries(void)
{
    return find(PAT_LIBDIR_FROM_BINDIR, PAT_LIBDIR);
}

const char *home_headers(void)
{
    return find(PAT_INCLUDEDIR_FROM_BINDIR, PAT_INCLUDEDIR);
}
