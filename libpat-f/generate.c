/* Prints one generated file, chosen by its name: bindings.c, or an interface's NAME.f90 or NAME.inc. */
#include "libpat-f/emit.h"
#include "rif/base/file.h"
#include "rif/base/message.h"

#include <string.h>

static bool is_named(const char *file, const struct interface *interface, const char *extension)
{
    return starts_with(file, interface->name) && strcmp(file + strlen(interface->name), extension) == 0;
}

static bool emit(const char *file)
{
    if (strcmp(file, "bindings.c") == 0) {
        emit_bindings();
        return true;
    }
    for (size_t i = 0; i < interface_count; i++) {
        if (is_named(file, interfaces[i], ".f90"))
            emit_module(interfaces[i]);
        else if (is_named(file, interfaces[i], ".inc"))
            emit_include_file(interfaces[i]);
        else
            continue;
        return true;
    }
    return false;
}

int main(int argc, char **argv)
{
    if (argc != 2 || !emit(path_base(argv[1]))) {
        report_error("name one file to print: bindings.c, or NAME.f90 or NAME.inc for an interface in libpat-f/api.c");
        return STATUS_USAGE;
    }
    return finish_output(STATUS_DONE);
}
