#include "libpat-c/launch/elf_copy.h"
#include "libpat-c/launch/preload.h"
#include "libpat-c/launch/preview.h"
#include "rif/base/file.h"
#include "rif/base/message.h"
#include "rif/base/path.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    OPTION_FORCE = FIRST_OTHER_OPTION
};

static const struct option_spec options[] = {
    REQUEST_OPTIONS,
    {OPTION_FORCE, "-f", OPTION_FLAG, NULL, "overwrite NEW"},
};

static const struct manual_section sections[] = {
    {"The copy", "NEW does not need PROGRAM. It needs this installation of PAT in its present place, and the libraries "
                 "of PROGRAM in theirs. Do not strip it."},
    {"Environment", "PAT_RT_EXPERIMENT and the other settings are read each time that NEW runs."},
};

static const struct command_spec command = {
    .name = "pat_build",
    .summary = "make a copy of a program that measures itself",
    .usage = "[options] PROGRAM [NEW]",
    .description = "Copies a dynamically linked program to NEW, by default PROGRAM+pat in the current folder. Start "
                   "NEW as you would PROGRAM: it is measured as under pat_run, and leaves exprof.prx.",
    .options = options,
    .option_count = COUNT_OF(options),
    .values = request_values,
    .value_count = COUNT_OF(request_values),
    .sections = sections,
    .section_count = COUNT_OF(sections),
};

static bool may_write(const char *target, const struct program *program, bool overwrites)
{
    struct stat old, original;
    if (lstat(target, &old) != 0)
        return true;
    if (stat(target, &old) == 0 && stat(program->path, &original) == 0 && old.st_dev == original.st_dev &&
        old.st_ino == original.st_ino)
        return report_error("%s is the program itself, which is never changed; give the copy another name", target);
    if (!S_ISREG(old.st_mode) && !S_ISLNK(old.st_mode))
        return report_error("%s is no ordinary file; give the copy another name", target);
    return overwrites || report_error("%s exists; give -f to overwrite it", target);
}

static void make_executable(int fd, const void *unused)
{
    (void)unused;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(fd, ACCESSPERMS & ~mask);
}

static bool write_copy(const struct program *program, const struct request *request, const char *target)
{
    struct text image = {0};
    char *real = realpath(program->path, NULL);
    if (real == NULL || !file_read(real, SIZE_MAX / 2, &image))
        die("cannot read %s: %s; name a readable program", program->name, strerror(errno));
    char *origin = path_folder(real);
    struct preparation preparation = request_prepare(request, program);
    const char *fault = elf_copy_prepare(&image, origin, &preparation);
    bool done = fault == NULL && file_replace_with(target, image.bytes, image.length, make_executable, NULL);
    if (fault != NULL)
        report_error("cannot copy %s: %s", program->name, fault);
    else if (!done)
        report_error("cannot write %s: %s; choose a writable folder with enough room", target, strerror(errno));
    preparation_free(&preparation);
    text_free(&image);
    free(origin);
    free(real);
    return done;
}

/* It is a file to copy, so the one at hand comes before one along PATH. */
static bool build(const char *name, const char *target, const struct request *request, bool overwrites)
{
    char *path = xasprintf("%s%s", strchr(name, '/') == NULL && access(name, F_OK) == 0 ? "./" : "", name);
    struct program program;
    bool done = program_find(path, &program) && preload_is_possible(&program) &&
                may_write(target, &program, overwrites) && write_copy(&program, request, target);
    if (done) {
        preload_warn(&program, request);
        preview_skipped_functions(&program, request);
    }
    if (done && (program.is_set_id || program.is_privileged))
        report_warning("%s is set-uid or set-gid, or has capabilities; %s is measured in full, but has only the rights "
                       "of whoever runs it",
                       name, target);
    program_free(&program);
    free(path);
    return done;
}

int main(int argc, char **argv)
{
    (void)argc;
    struct request request = {0};
    const char *operands[2] = {NULL};
    size_t count = 0;
    bool overwrites = false;
    struct option_parser parser = options_start(&command, argv + 1);
    for (int option; (option = options_next(&parser)) != OPTIONS_END;) {
        if (option == OPTIONS_OPERAND && count == COUNT_OF(operands))
            die_usage("%s is one name too many: give PROGRAM and NEW", parser.value);
        if (option == OPTIONS_OPERAND)
            operands[count++] = parser.value;
        overwrites |= option == OPTION_FORCE;
        request_option(&request, option, parser.value);
    }
    if (count == 0)
        die_usage("name the program to copy");
    char *target = operands[1] ? xstrdup(operands[1]) : xasprintf("%s+pat", path_base(operands[0]));
    bool done = build(operands[0], target, &request, overwrites);
    free(target);
    request_free(&request);
    return done ? STATUS_DONE : STATUS_FAILED;
}
