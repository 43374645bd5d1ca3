#include "fadapt/driver/home.h"

#include "rif/base/folders.h"
#include "rif/base/message.h"
#include "rif/base/sibling.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *home_program(void)
{
    const char *path = own_program();
    if (path == NULL)
        die("cannot find my own installation: %s; is /proc mounted?", strerror(errno));
    return path;
}

/* USUAL serves where a link leads from the prefix to the programs, so that ".." goes astray. */
static const char *find(const char *from_programs, const char *usual)
{
    char *path = sibling_path(from_programs);
    const char *found = realpath(path, NULL);
    free(path);
    return found ? found : usual;
}

const char *home_libraries(void)
{
    return find(PAT_LIBDIR_FROM_BINDIR, PAT_LIBDIR);
}

const char *home_headers(void)
{
    return find(PAT_INCLUDEDIR_FROM_BINDIR, PAT_INCLUDEDIR);
}
