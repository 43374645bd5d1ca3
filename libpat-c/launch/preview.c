#include "libpat-c/launch/preview.h"

#include "libpat-c/launch/handover.h"
#include "rif/base/folders.h"
#include "rif/base/sibling.h"

#include <fcntl.h>
#include <unistd.h>

/* The planner prints the warnings, and its plan is dropped. */
static void run_planner(const char *const *words)
{
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC), status = 0;
    if (nowhere < 0)
        return;
    sibling_run(words, nowhere, &status);
    close(nowhere);
}

void preview_skipped_functions(const struct program *program, const struct request *request)
{
    if (request->functions.length == 0)
        return;
    struct program_needs needs = program_needs(program);
    char *beside = sibling_path(PAT_LIBEXECDIR_FROM_BINDIR "/" PLANNER_NAME);
    ARRAY(const char *) words = {0};
    ARRAY_PUSH(words, access(beside, X_OK) == 0 ? beside : PAT_LIBEXECDIR "/" PLANNER_NAME);
    ARRAY_PUSH(words, "loud");
    for (size_t i = 0; i <= needs.libraries.count; i++) {
        ARRAY_PUSH(words, i == 0 ? program->path : needs.libraries.items[i - 1]);
        ARRAY_PUSH(words, ANY_BUILD_ID);
    }
    ARRAY_PUSH(words, NULL);
    setenv(FUNCTIONS_VARIABLE, text_string(&request->functions), true);
    run_planner(words.items);
    ARRAY_FREE(words);
    free(beside);
    program_needs_free(&needs);
}
