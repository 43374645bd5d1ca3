#include "fadapt/parse/directive.h"

#include "fadapt/source/letters.h"

#define OFFLOAD (TRAIT_SEALED | TRAIT_DEVICE)

static const struct directive openmp[] = {
    {"parallel", SHAPE_BLOCK, ROLE_NONE, TRAIT_TEAM},
    {"parallel do", SHAPE_LOOP, ROLE_DO, TRAIT_TEAM},
    {"parallel do simd", SHAPE_LOOP, ROLE_DO, TRAIT_TEAM | TRAIT_SEALED},
    {"parallel loop", SHAPE_LOOP, ROLE_NONE, TRAIT_TEAM | TRAIT_SEALED},
    {"parallel sections", SHAPE_SECTIONS, ROLE_SECTIONS, TRAIT_TEAM},
    {"parallel workshare", SHAPE_BLOCK, ROLE_WORKSHARE, TRAIT_TEAM | TRAIT_SEALED},
    {"parallel master", SHAPE_BLOCK, ROLE_MASTER, TRAIT_TEAM},
    {"parallel masked", SHAPE_BLOCK, ROLE_MASTER, TRAIT_TEAM},
    {"parallel master taskloop", SHAPE_LOOP, ROLE_TASKLOOP, TRAIT_TEAM},
    {"parallel masked taskloop", SHAPE_LOOP, ROLE_TASKLOOP, TRAIT_TEAM},
    {"parallel master taskloop simd", SHAPE_LOOP, ROLE_TASKLOOP, TRAIT_TEAM | TRAIT_SEALED},
    {"parallel masked taskloop simd", SHAPE_LOOP, ROLE_TASKLOOP, TRAIT_TEAM | TRAIT_SEALED},
    {"do", SHAPE_LOOP, ROLE_DO, 0},
    {"do simd", SHAPE_LOOP, ROLE_DO, TRAIT_SEALED},
    {"simd", SHAPE_LOOP, ROLE_NONE, TRAIT_SEALED},
    {"loop", SHAPE_LOOP, ROLE_NONE, TRAIT_SEALED},
    {"tile", SHAPE_LOOP, ROLE_NONE, TRAIT_SEALED | TRAIT_TRANSFORMS},
    {"unroll", SHAPE_LOOP, ROLE_NONE, TRAIT_SEALED | TRAIT_TRANSFORMS},
    {"sections", SHAPE_SECTIONS, ROLE_SECTIONS, 0},
    {"section", SHAPE_SECTION, ROLE_SECTION, 0},
    {"workshare", SHAPE_BLOCK, ROLE_WORKSHARE, TRAIT_SEALED},
    {"single", SHAPE_BLOCK, ROLE_SINGLE, 0},
    {"scope", SHAPE_BLOCK, ROLE_NONE, 0},
    {"master", SHAPE_BLOCK, ROLE_MASTER, 0},
    {"masked", SHAPE_BLOCK, ROLE_MASTER, 0},
    {"critical", SHAPE_BLOCK, ROLE_CRITICAL, 0},
    {"ordered", SHAPE_BLOCK, ROLE_ORDERED, 0},
    {"ordered depend", SHAPE_ALONE, ROLE_NONE, 0},
    {"ordered doacross", SHAPE_ALONE, ROLE_NONE, 0},
    {"atomic", SHAPE_ATOMIC, ROLE_ATOMIC, TRAIT_SEALED},
    {"allocators", SHAPE_ATOMIC, ROLE_NONE, TRAIT_SEALED},
    {"dispatch", SHAPE_ATOMIC, ROLE_NONE, TRAIT_SEALED},
    {"assume", SHAPE_BLOCK, ROLE_NONE, TRAIT_SEALED},
    {"flush", SHAPE_ALONE, ROLE_FLUSH, 0},
    {"barrier", SHAPE_ALONE, ROLE_BARRIER, 0},
    {"task", SHAPE_BLOCK, ROLE_TASK, 0},
    {"taskgroup", SHAPE_BLOCK, ROLE_TASKGROUP, 0},
    {"taskwait", SHAPE_ALONE, ROLE_TASKWAIT, 0},
    {"taskyield", SHAPE_ALONE, ROLE_NONE, 0},
    {"taskloop", SHAPE_LOOP, ROLE_TASKLOOP, 0},
    {"taskloop simd", SHAPE_LOOP, ROLE_TASKLOOP, TRAIT_SEALED},
    {"master taskloop", SHAPE_LOOP, ROLE_TASKLOOP, 0},
    {"masked taskloop", SHAPE_LOOP, ROLE_TASKLOOP, 0},
    {"master taskloop simd", SHAPE_LOOP, ROLE_TASKLOOP, TRAIT_SEALED},
    {"masked taskloop simd", SHAPE_LOOP, ROLE_TASKLOOP, TRAIT_SEALED},
    {"cancel", SHAPE_ALONE, ROLE_CANCEL, 0},
    {"scan", SHAPE_ALONE, ROLE_NONE, 0},
    {"depobj", SHAPE_ALONE, ROLE_NONE, 0},
    {"interop", SHAPE_ALONE, ROLE_NONE, 0},
    {"target", SHAPE_BLOCK, ROLE_NONE, OFFLOAD},
    {"target data", SHAPE_BLOCK, ROLE_NONE, 0},
    {"target enter data", SHAPE_ALONE, ROLE_NONE, 0},
    {"target exit data", SHAPE_ALONE, ROLE_NONE, 0},
    {"target update", SHAPE_ALONE, ROLE_NONE, 0},
    {"target simd", SHAPE_LOOP, ROLE_NONE, OFFLOAD},
    {"target parallel", SHAPE_BLOCK, ROLE_NONE, OFFLOAD},
    {"target parallel do", SHAPE_LOOP, ROLE_NONE, OFFLOAD},
    {"target parallel do simd", SHAPE_LOOP, ROLE_NONE, OFFLOAD},
    {"target parallel loop", SHAPE_LOOP, ROLE_NONE, OFFLOAD},
    {"target teams", SHAPE_BLOCK, ROLE_NONE, OFFLOAD},
    {"target teams loop", SHAPE_LOOP, ROLE_NONE, OFFLOAD},
    {"target teams distribute", SHAPE_LOOP, ROLE_NONE, OFFLOAD},
    {"target teams distribute simd", SHAPE_LOOP, ROLE_NONE, OFFLOAD},
    {"target teams distribute parallel do", SHAPE_LOOP, ROLE_NONE, OFFLOAD},
    {"target teams distribute parallel do simd", SHAPE_LOOP, ROLE_NONE, OFFLOAD},
    {"teams", SHAPE_BLOCK, ROLE_NONE, TRAIT_SEALED},
    {"teams loop", SHAPE_LOOP, ROLE_NONE, TRAIT_SEALED},
    {"teams distribute", SHAPE_LOOP, ROLE_NONE, TRAIT_SEALED},
    {"teams distribute simd", SHAPE_LOOP, ROLE_NONE, TRAIT_SEALED},
    {"teams distribute parallel do", SHAPE_LOOP, ROLE_NONE, TRAIT_SEALED},
    {"teams distribute parallel do simd", SHAPE_LOOP, ROLE_NONE, TRAIT_SEALED},
    {"distribute", SHAPE_LOOP, ROLE_NONE, TRAIT_SEALED},
    {"distribute simd", SHAPE_LOOP, ROLE_NONE, TRAIT_SEALED},
    {"distribute parallel do", SHAPE_LOOP, ROLE_NONE, TRAIT_SEALED},
    {"distribute parallel do simd", SHAPE_LOOP, ROLE_NONE, TRAIT_SEALED},
    {"declare target", SHAPE_NOTE, ROLE_DEVICE, 0},
    {"declare simd", SHAPE_NOTE, ROLE_SIMD, 0},
    {"declare", SHAPE_NOTE, ROLE_NONE, 0},
    {"threadprivate", SHAPE_NOTE, ROLE_NONE, 0},
    {"groupprivate", SHAPE_NOTE, ROLE_NONE, 0},
    {"assumes", SHAPE_NOTE, ROLE_NONE, 0},
    {"requires", SHAPE_NOTE, ROLE_NONE, 0},
    {"nothing", SHAPE_NOTE, ROLE_NONE, 0},
    {"error", SHAPE_NOTE, ROLE_NONE, 0},
    {0},
};

static const struct directive openacc[] = {
    {"parallel", SHAPE_BLOCK, ROLE_NONE, OFFLOAD},
    {"kernels", SHAPE_BLOCK, ROLE_NONE, OFFLOAD},
    {"serial", SHAPE_BLOCK, ROLE_NONE, OFFLOAD},
    {"parallel loop", SHAPE_LOOP, ROLE_NONE, OFFLOAD},
    {"kernels loop", SHAPE_LOOP, ROLE_NONE, OFFLOAD},
    {"serial loop", SHAPE_LOOP, ROLE_NONE, OFFLOAD},
    {"loop", SHAPE_LOOP, ROLE_NONE, OFFLOAD},
    {"data", SHAPE_BLOCK, ROLE_NONE, 0},
    {"host_data", SHAPE_BLOCK, ROLE_NONE, TRAIT_SEALED},
    {"atomic", SHAPE_ATOMIC, ROLE_NONE, TRAIT_SEALED},
    {"enter data", SHAPE_ALONE, ROLE_NONE, 0},
    {"exit data", SHAPE_ALONE, ROLE_NONE, 0},
    {"update", SHAPE_ALONE, ROLE_NONE, 0},
    {"wait", SHAPE_ALONE, ROLE_NONE, 0},
    {"cache", SHAPE_ALONE, ROLE_NONE, 0},
    {"init", SHAPE_ALONE, ROLE_NONE, 0},
    {"set", SHAPE_ALONE, ROLE_NONE, 0},
    {"shutdown", SHAPE_ALONE, ROLE_NONE, 0},
    {"routine", SHAPE_NOTE, ROLE_DEVICE, 0},
    {"declare", SHAPE_NOTE, ROLE_NONE, 0},
    {0},
};

/* How much of TEXT the WORDS match; 0 unless all of them do. */
static size_t match_words(const char *text, const char *words)
{
    size_t length = 0;
    for (; *words != '\0'; words++)
        if (*words != ' ' && to_upper(*words) != text[length++])
            return 0;
    return length;
}

const struct directive *directive_find(enum channel channel, const char **text)
{
    const struct directive *best = NULL;
    size_t longest = 0;
    for (const struct directive *entry = channel == CHANNEL_OMP ? openmp : openacc; entry->name != NULL; entry++) {
        size_t length = match_words(*text, entry->name);
        if (length > longest) {
            best = entry;
            longest = length;
        }
    }
    *text += longest;
    return best;
}
