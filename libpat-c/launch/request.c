#include "libpat-c/launch/request.h"

#include "libpat-c/launch/function_list.h"
#include "libpat-c/launch/handover.h"
#include "libpat-c/store/start_facts.h"
#include "rif/base/folders.h"
#include "rif/base/message.h"
#include "rif/base/sibling.h"
#include "rif/kind.h"

#include <string.h>
#include <strings.h>

#define GROUP_SEPARATORS ", \t\r\n"
#define GROUP_CHOICE "mpi, io, heap, pthread, omp and sys"

enum {
    /* Linux takes no longer string into an environment. */
    MOST_FUNCTION_BYTES = 128 * 1024 - 64
};

static const enum region_group with_library[] = {GROUP_HEAP, GROUP_PTHREAD, GROUP_OMP, GROUP_SYS};

static bool has_group(const struct request *request, enum region_group group)
{
    return request->groups & (1U << group);
}

static bool add_group(struct request *request, const char *name)
{
    for (enum region_group group = GROUP_OMP; group < GROUP_LIB; group++) {
        if (strcasecmp(name, group_name(group)) == 0) {
            request->groups |= 1U << group;
            return true;
        }
    }
    return false;
}

static void list_groups(void (*offer)(const char *word))
{
    for (enum region_group group = GROUP_OMP; group < GROUP_LIB; group++)
        offer(group_name(group));
}

const struct option_values request_values[] = {{"GROUP,...", list_groups, true}};

static void add_groups(struct request *request, const char *list, bool is_option)
{
    char *copy = xstrdup(list), *rest = NULL;
    for (char *name = strtok_r(copy, GROUP_SEPARATORS, &rest); name; name = strtok_r(NULL, GROUP_SEPARATORS, &rest)) {
        if (add_group(request, name))
            continue;
        if (is_option)
            die_usage("PAT has no trace group '%s'; choose among " GROUP_CHOICE, name);
        report_warning(GROUPS_VARIABLE ": PAT has no trace group '%s'; choose among " GROUP_CHOICE, name);
    }
    free(copy);
}

void request_option(struct request *request, int option, const char *value)
{
    if (option == OPTION_GROUPS)
        add_groups(request, value, true);
    else if (option == OPTION_FUNCTION)
        function_list_add(&request->functions, value);
    else if (option == OPTION_LIST)
        function_list_read(&request->functions, value);
    request->only_marked |= option == OPTION_ONLY_MARKED;
    if (request->functions.length > MOST_FUNCTION_BYTES)
        die("%s: the names of the functions take over %d bytes; name many at once with -T /REGEX",
            option == OPTION_LIST ? value : "-T", MOST_FUNCTION_BYTES);
}

void request_read_environment(struct request *request)
{
    const char *groups = getenv(GROUPS_VARIABLE), *functions = getenv(FUNCTIONS_VARIABLE);
    const char *experiment = getenv("PAT_RT_EXPERIMENT");
    if (groups != NULL)
        add_groups(request, groups, false);
    if (functions != NULL && request->functions.length == 0)
        text_add_string(&request->functions, functions);
    if (experiment != NULL && strncasecmp(experiment, "samp_heap", strlen("samp_heap")) == 0)
        add_group(request, "heap");
}

/* An installation may have been moved as a whole. */
static void add_library(struct preparation *preparation, const char *name, const char *remedy)
{
    char *beside = sibling_path(PAT_LIBDIR_FROM_BINDIR);
    const char *folders[] = {beside, PAT_LIBDIR};
    char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(folders) && found == NULL; i++) {
        char *path = xasprintf("%s/libpat%s.so.0", folders[i], name);
        found = realpath(path, NULL);
        free(path);
    }
    if (found == NULL)
        die("libpat%s.so.0 is neither in %s nor in " PAT_LIBDIR "; %s", name, beside, remedy);
    free(beside);
    ARRAY_PUSH(preparation->libraries, found);
}

static void add_libraries(struct preparation *preparation, const struct request *request, const struct program *program)
{
    const char *remedy = "install PAT again";
    struct program_needs needs = program_needs(program);
    if (needs.sanitizer != NULL)
        ARRAY_PUSH(preparation->libraries, xstrdup(needs.sanitizer));
    if (needs.has_our_mpi)
        add_library(preparation, "mpi", remedy);
    program_needs_free(&needs);
    for (size_t i = 0; i < COUNT_OF(with_library); i++) {
        if (has_group(request, with_library[i]))
            add_library(preparation, group_name(with_library[i]), remedy);
    }
    if (request->functions.length > 0)
        add_library(preparation, "patch", "-T and -t need x86-64, and a PAT that was built with libcapstone-dev");
    add_library(preparation, "", remedy);
}

static void add_setting(struct preparation *preparation, const char *name, const char *value)
{
    ARRAY_PUSH(preparation->settings, (struct setting){name, xstrdup(value)});
}

static char *group_list(const struct request *request)
{
    struct text groups = {0};
    for (enum region_group group = 0; group < GROUP_COUNT; group++) {
        if (has_group(request, group))
            text_printf(&groups, "%s%s", groups.length ? "," : "", group_name(group));
    }
    return text_take(&groups);
}

char *request_command(const struct request *request)
{
    struct text command = {0};
    char *groups = group_list(request), *names = xstrdup(text_string(&request->functions)), *rest = NULL;
    text_printf(&command, "pat_run%s%s%s", request->only_marked ? " -w" : "", *groups ? " -g " : "", groups);
    size_t without_names = command.length;
    for (char *name = strtok_r(names, "\n", &rest); name != NULL; name = strtok_r(NULL, "\n", &rest)) {
        char *word = shell_word(name);
        text_printf(&command, " -T %s", word);
        free(word);
    }
    if (command.length >= LONGEST_HANDOVER_COMMAND) {
        text_truncate(&command, without_names);
        text_add_string(&command, " -t " LEFT_OUT);
    }
    free(groups);
    free(names);
    return text_take(&command);
}

static void prepare_following(struct preparation *preparation, const struct request *request)
{
    ARRAY_PUSH(preparation->settings, (struct setting){GROUPS_VARIABLE, group_list(request)});
    ARRAY_PUSH(preparation->settings, (struct setting){HANDOVER_FOLLOWER, sibling_path("pat_run")});
    add_library(preparation, "follow", "install PAT again");
}

struct preparation request_prepare(const struct request *request, const struct program *program)
{
    struct preparation preparation = {0};
    if (program != NULL)
        add_libraries(&preparation, request, program);
    else
        prepare_following(&preparation, request);
    if (request->functions.length > 0)
        add_setting(&preparation, FUNCTIONS_VARIABLE, text_string(&request->functions));
    if (request->only_marked)
        add_setting(&preparation, "PAT_RT_SAMPLER", "none");
    if (request->only_marked && !has_group(request, GROUP_IO))
        add_setting(&preparation, "PAT_RT_IO", "0");
    if (request->only_marked && !has_group(request, GROUP_MPI))
        add_setting(&preparation, "PAT_RT_MPI", "0");
    return preparation;
}

void preparation_free(struct preparation *preparation)
{
    ARRAY_FOR(library, preparation->libraries)
        free(*library);
    ARRAY_FOR(setting, preparation->settings)
        free(setting->value);
    ARRAY_FREE(preparation->libraries);
    ARRAY_FREE(preparation->settings);
}

void request_free(struct request *request)
{
    text_free(&request->functions);
}
