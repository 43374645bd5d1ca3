#include "analyzers/model/match.h"

#include "analyzers/model/labels.h"
#include "analyzers/model/order.h"
#include "rif/base/hash.h"
#include "rif/base/path.h"
#include "rif/base/text.h"
#include "rif/kind.h"

#include <ctype.h>
#include <string.h>

enum {
    LARGEST_ALIGNMENT = 1 << 24 /* pairs; longer lists are matched in order */
};

/* How much two regions must share, beside their kind and stem. Each round takes those that the last one left. */
enum kinship {
    SAME_FILE,
    SAME_FILE_NAME,
    SAME_MODULE,
    SAME_STEM,
    KINSHIP_COUNT
};

/* A piece of source, with what an edit elsewhere leaves as it was. */
struct piece {
    const struct run_region *region, *procedure; /* the second may be NULL */
    uint64_t calls, callees;                     /* the second is a digest of their stems */
    uint32_t family;                             /* in this round */
    struct piece *match;
};

struct side {
    const struct run *run;
    struct labels labels;
    struct piece *pieces; /* for each label */
    ARRAY(struct piece *) open;
};

struct family {
    struct piece **pieces; /* by file and line */
    size_t count;
};

size_t region_stem_length(const struct run_region *region)
{
    const char *tail = strrchr(region->name, '_');
    long long line = 0;
    bool is_numbered = region->kind != KIND_SUBPROGRAM && !kind_is_library_call(region->kind) && tail != NULL &&
                       isdigit((unsigned char)tail[1]) && parse_integer(tail + 1, 1, INT32_MAX, &line) &&
                       (line == region->line_start || region->kind != KIND_USER);
    return is_numbered ? (size_t)(tail - region->name) : strlen(region->name);
}

static struct piece *piece_of_path(const struct side *side, uint32_t path)
{
    return &side->pieces[side->labels.of_region[side->run->paths.items[path].region]];
}

static void describe_pieces(struct side *side)
{
    const struct run *run = side->run;
    const struct run_region **procedure_of_path = xcalloc(run->paths.count, sizeof(void *));
    struct intern arcs = {0};
    for (uint32_t path = 0; path < run->paths.count; path++) {
        struct piece *piece = piece_of_path(side, path);
        uint32_t parent = run->paths.items[path].parent;
        const struct run_region *above = parent == RUN_NONE ? NULL : procedure_of_path[parent];
        procedure_of_path[path] = piece->region->kind == KIND_SUBPROGRAM ? piece->region : above;
        if (parent == RUN_NONE)
            continue;
        if (piece->region->kind != KIND_SUBPROGRAM && above != NULL && strcmp(above->file, piece->region->file) == 0)
            piece->procedure = above;
        uint64_t arc[] = {(uint64_t)(piece_of_path(side, parent) - side->pieces),
                          hash_bytes(0, piece->region->name, region_stem_length(piece->region))};
        uint32_t known = intern_count(&arcs);
        if (intern_add(&arcs, arc, sizeof arc) == known)
            piece_of_path(side, parent)->callees += arc[1];
    }
    ARRAY_FOR(entry, run->profile)
        piece_of_path(side, entry->path)->calls += entry->calls;
    intern_free(&arcs);
    free(procedure_of_path);
}

static void start_side(struct side *side, const struct run *run)
{
    *side = (struct side){.run = run};
    labels_build(&side->labels, run);
    uint32_t count = intern_count(&side->labels.texts);
    side->pieces = xcalloc(count, sizeof *side->pieces);
    for (uint32_t i = 0; i < count; i++)
        side->pieces[i].region = &run->regions.items[side->labels.first_region[i]];
    describe_pieces(side);
}

static void free_side(struct side *side)
{
    labels_free(&side->labels);
    free(side->pieces);
    ARRAY_FREE(side->open);
}

static uint32_t family_of(struct intern *families, const struct run_region *region, enum kinship kinship)
{
    struct text key = {0};
    text_printf(&key, "%d %.*s", region->kind, (int)region_stem_length(region), region->name);
    if (kinship <= SAME_MODULE)
        text_printf(&key, "%c%s%c%s", 0, region->module, 0, region->host);
    if (kinship <= SAME_FILE_NAME)
        text_printf(&key, "%c%s", 0, kinship == SAME_FILE ? region->file : path_base(region->file));
    uint32_t family = intern_add(families, key.bytes, key.length);
    text_free(&key);
    return family;
}

static int compare_pieces(const void *left, const void *right)
{
    const struct piece *one = *(struct piece *const *)left;
    const struct piece *other = *(struct piece *const *)right;
    if (one->family != other->family)
        return ORDER(one->family, other->family);
    int order = strcmp(one->region->file, other->region->file);
    if (order == 0)
        order = ORDER(one->region->line_start, other->region->line_start);
    return order != 0 ? order : ORDER(one, other);
}

static void list_open_pieces(struct side *side, struct intern *families, enum kinship kinship)
{
    side->open.count = 0;
    for (struct piece *piece = side->pieces; piece < side->pieces + intern_count(&side->labels.texts); piece++) {
        if (piece->match != NULL)
            continue;
        piece->family = family_of(families, piece->region, kinship);
        ARRAY_PUSH(side->open, piece);
    }
    SORT(side->open, compare_pieces);
}

static bool keep_distance(int32_t one, int32_t from, int32_t other, int32_t other_from)
{
    return one > 0 && from > 0 && other > 0 && other_from > 0 && one - from == other - other_from;
}

/* Above 0, since regions of one family are rather the same than not. */
static unsigned likeness(const struct piece *one, const struct piece *other)
{
    const struct run_region *a = one->region;
    const struct run_region *b = other->region;
    unsigned score = 1 + (a->line_start == b->line_start);
    score += one->calls == other->calls ? 3 : 0;
    score += one->callees != other->callees ? 0 : one->callees != 0 ? 8 : 2;
    score += keep_distance(a->line_stop, a->line_start, b->line_stop, b->line_start) ? 4 : 0;
    if (one->procedure == NULL || other->procedure == NULL)
        return score;
    score += keep_distance(a->line_start, one->procedure->line_start, b->line_start, other->procedure->line_start) * 2;
    return score +
           keep_distance(a->line_stop, one->procedure->line_stop, b->line_stop, other->procedure->line_stop) * 3;
}

static void pair(struct piece *one, struct piece *other)
{
    one->match = other;
    other->match = one;
}

/* The pairs with the greatest likeness in all that keep their order, as diff aligns lines. */
static void align(struct family before, struct family after)
{
    size_t width = after.count + 1;
    unsigned *best = xcalloc((before.count + 1) * width, sizeof *best); /* of the pieces from these two on */
    for (size_t i = before.count; i-- > 0;) {
        for (size_t j = after.count; j-- > 0;) {
            unsigned *here = &best[i * width + j];
            unsigned skipping = here[1] > here[width] ? here[1] : here[width];
            unsigned pairing = here[width + 1] + likeness(before.pieces[i], after.pieces[j]);
            *here = pairing > skipping ? pairing : skipping;
        }
    }
    for (size_t i = 0, j = 0; i < before.count && j < after.count;) {
        const unsigned *here = &best[i * width + j];
        if (*here == here[width + 1] + likeness(before.pieces[i], after.pieces[j]))
            pair(before.pieces[i++], after.pieces[j++]);
        else if (*here == here[1])
            j++;
        else
            i++;
    }
    free(best);
}

static bool lies_in_one_procedure(struct family family)
{
    const struct run_region *first = family.pieces[0]->region;
    const struct run_region *last = family.pieces[family.count - 1]->region;
    bool is_numbered = first->name[region_stem_length(first)] != '\0';
    return family.count == 1 || (is_numbered && strcmp(first->file, last->file) == 0);
}

static void match_families(struct family before, struct family after, enum kinship kinship)
{
    /* Which of several namesakes in other files has moved here would be a guess. */
    if (kinship != SAME_FILE && !(lies_in_one_procedure(before) && lies_in_one_procedure(after)))
        return;
    if (before.count * after.count <= LARGEST_ALIGNMENT) {
        align(before, after);
        return;
    }
    for (size_t i = 0; i < before.count && i < after.count; i++)
        pair(before.pieces[i], after.pieces[i]);
}

/* The pieces of FAMILY, which start at *NEXT of the side's open ones if there are any. */
static struct family take_family(const struct side *side, size_t *next, uint32_t family)
{
    size_t first = *next;
    while (*next < side->open.count && side->open.items[*next]->family == family)
        ++*next;
    return (struct family){*next > first ? side->open.items + first : NULL, *next - first};
}

static void match_round(struct side *before, struct side *after, enum kinship kinship)
{
    struct intern families = {0};
    list_open_pieces(before, &families, kinship);
    list_open_pieces(after, &families, kinship);
    size_t next_before = 0;
    size_t next_after = 0;
    for (uint32_t family = 0; family < intern_count(&families); family++) {
        struct family one = take_family(before, &next_before, family);
        struct family other = take_family(after, &next_after, family);
        if (one.count > 0 && other.count > 0)
            match_families(one, other, kinship);
    }
    intern_free(&families);
}

uint32_t *match_regions(const struct run *before, const struct run *after)
{
    struct side old_side;
    struct side new_side;
    start_side(&old_side, before);
    start_side(&new_side, after);
    for (enum kinship kinship = SAME_FILE; kinship < KINSHIP_COUNT; kinship++)
        match_round(&old_side, &new_side, kinship);
    uint32_t *matches = xcalloc(after->regions.count, sizeof *matches);
    for (size_t i = 0; i < after->regions.count; i++) {
        const struct piece *match = new_side.pieces[new_side.labels.of_region[i]].match;
        matches[i] = match != NULL ? (uint32_t)(match->region - before->regions.items) : RUN_NONE;
    }
    free_side(&old_side);
    free_side(&new_side);
    return matches;
}
