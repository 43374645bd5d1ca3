#include "analyzers/model/labels.h"

#include "rif/base/path.h"
#include "rif/base/text.h"
#include "rif/kind.h"

#include <string.h>

enum detail {
    DETAIL_BARE,
    DETAIL_SCOPE,
    DETAIL_FILE,
    DETAIL_FOLDER
};

static void spell(struct text *text, const struct run_region *region, enum detail detail)
{
    text_truncate(text, 0);
    if (detail >= DETAIL_SCOPE && *region->module != '\0')
        text_printf(text, "%s::", region->module);
    if (detail >= DETAIL_SCOPE && *region->host != '\0')
        text_printf(text, "%s::", region->host);
    text_add_string(text, region->name);
    if (detail >= DETAIL_FILE)
        text_printf(text, "@%s:%d", detail == DETAIL_FILE ? path_base(region->file) : region->file, region->line_start);
}

/* Number the regions' spellings at DETAIL. The caller frees the numbers. */
static uint32_t *number_spellings(const struct run *run, enum detail detail)
{
    uint32_t *numbers = xcalloc(run->regions.count, sizeof *numbers);
    struct intern seen = {0};
    struct text text = {0};
    for (size_t i = 0; i < run->regions.count; i++) {
        spell(&text, &run->regions.items[i], detail);
        numbers[i] = intern_add(&seen, text_string(&text), text.length);
    }
    text_free(&text);
    intern_free(&seen);
    return numbers;
}

/* Give DETAIL to each region that no other piece of source is spelled like. SOURCES numbers those pieces. */
static void lower_detail(const struct run *run, const uint32_t *sources, enum detail detail, enum detail *details)
{
    size_t count = run->regions.count;
    uint32_t *spellings = number_spellings(run, detail);
    uint32_t *owner = xcalloc(count, sizeof *owner); /* a source's number plus one, or RUN_NONE for several */
    for (size_t i = 0; i < count; i++) {
        if (run->regions.items[i].kind == KIND_FRAME)
            continue;
        uint32_t *known = &owner[spellings[i]];
        *known = *known == 0 || *known == sources[i] + 1 ? sources[i] + 1 : RUN_NONE;
    }
    for (size_t i = 0; i < count; i++) {
        if (owner[spellings[i]] != RUN_NONE)
            details[i] = detail;
    }
    free(owner);
    free(spellings);
}

void labels_build(struct labels *labels, const struct run *run)
{
    size_t count = run->regions.count;
    uint32_t *sources = number_spellings(run, DETAIL_FOLDER);
    enum detail *details = xcalloc(count, sizeof *details);
    for (size_t i = 0; i < count; i++)
        details[i] = DETAIL_FOLDER;
    lower_detail(run, sources, DETAIL_FILE, details);
    lower_detail(run, sources, DETAIL_SCOPE, details);
    lower_detail(run, sources, DETAIL_BARE, details);

    *labels = (struct labels){.of_region = xcalloc(count, sizeof(uint32_t)),
                              .first_region = xcalloc(count, sizeof(uint32_t))};
    struct text text = {0};
    for (uint32_t i = 0; i < count; i++) {
        /* A frame of a call stack is spelled as the samples in its own code are. */
        spell(&text, &run->regions.items[i], run->regions.items[i].kind == KIND_FRAME ? DETAIL_SCOPE : details[i]);
        uint32_t known = intern_count(&labels->texts);
        labels->of_region[i] = intern_add(&labels->texts, text_string(&text), text.length);
        if (labels->of_region[i] == known)
            labels->first_region[known] = i;
    }
    text_free(&text);
    free(details);
    free(sources);
}

void labels_free(struct labels *labels)
{
    intern_free(&labels->texts);
    free(labels->of_region);
    free(labels->first_region);
    *labels = (struct labels){0};
}

/* True if WORD is WHOLE, or what follows one of its "::". */
static bool is_tail_of(const char *word, const char *whole)
{
    for (const char *tail = whole; strcasecmp(tail, word) != 0; tail += 2) {
        tail = strstr(tail, "::");
        if (tail == NULL)
            return false;
    }
    return true;
}

bool labels_match(const struct labels *labels, const struct run *run, uint32_t region, const char *word)
{
    const struct run_region *named = &run->regions.items[region];
    struct text text = {0};
    /* A leading "::" asks for the procedure outside any module. */
    bool is_rooted = starts_with(word, "::");
    bool found = strcasecmp(label_of(labels, region), word) == 0;
    for (enum detail detail = DETAIL_SCOPE; detail <= DETAIL_FOLDER && !found; detail++) {
        spell(&text, named, detail);
        found = is_rooted ? strcasecmp(word + 2, text_string(&text)) == 0 : is_tail_of(word, text_string(&text));
    }
    text_free(&text);
    return found;
}
