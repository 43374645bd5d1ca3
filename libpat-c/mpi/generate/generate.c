/* generate TABLE LIBRARY: print the wrappers of those routines of TABLE that LIBRARY, or one that it needs, defines. */
#include "libpat-c/mpi/generate/emit.h"
#include "rif/base/message.h"

#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        die("expected a table and a library");
    void *library = dlopen(argv[2], RTLD_LAZY);
    if (library == NULL || dlsym(library, "PMPI_Init") == NULL)
        die("cannot load MPI: %s; PAT needs MPI's shared libraries, on LD_LIBRARY_PATH if need be", dlerror());
    static row_list rows;
    rows = table_read(argv[1]);
    puts("/* Generated from routines.txt. */\n"
         "#include \"libpat-c/mpi/handlers.h\"\n"
         "#pragma GCC diagnostic ignored \"-Wmissing-prototypes\"");
    ARRAY_FOR(row, rows)
        emit_wrappers(row, library);
    return finish_output(STATUS_DONE);
}
