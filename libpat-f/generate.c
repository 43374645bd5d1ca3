/* Prints one generated file, chosen by its name: bindings.c, one with the CR_* constants, or an interface's NAME.f90,
 * NAME.inc or NAMEf.h. */
#include "libpat-f/emit.h"
#include "rif/base/memory.h"
#include "rif/base/message.h"
#include "rif/base/path.h"
#include "rif/base/text.h"

#include <string.h>

static bool is_named(const char *file, const struct interface *interface, const char *extension)
{
    return starts_with(file, interface->name) && strcmp(file + strlen(interface->name), extension) == 0;
}

static bool emit(const char *file)
{
    static const struct {
        const char *name;
        void (*emit)(void);
    } singles[] = {{"bindings.c", emit_bindings},
                   {"siscr.h", emit_groups_header},
                   {"fsiscr.h", emit_groups_include_file},
                   {"siscr.f90", emit_groups_module}};
    for (size_t i = 0; i < COUNT_OF(singles); i++) {
        if (strcmp(file, singles[i].name) == 0) {
            singles[i].emit();
            return true;
        }
    }
    for (size_t i = 0; i < interface_count; i++) {
        if (is_named(file, interfaces[i], ".f90"))
            emit_module(interfaces[i]);
        else if (is_named(file, interfaces[i], ".inc"))
            emit_include_file(interfaces[i]);
        else if (is_named(file, interfaces[i], "f.h"))
            emit_constants(interfaces[i]);
        else
            continue;
        return true;
    }
    return false;
}

int main(int argc, char **argv)
{
    if (argc != 2 || !emit(path_base(argv[1]))) {
        report_error("name one file to print: bindings.c, or one of FORTRAN_INTERFACES in libpat-f/local.mk");
        return STATUS_USAGE;
    }
    return finish_output(STATUS_DONE);
}
