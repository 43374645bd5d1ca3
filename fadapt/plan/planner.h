/* The planning of one procedure, and the means to add to it. Private to this folder. */
#ifndef PAT_FADAPT_PLANNER_H
#define PAT_FADAPT_PLANNER_H

#include "fadapt/plan/plan.h"
#include "fadapt/plan/survey.h"
#include "fadapt/plan/symbols.h"

/* One way in which control can leave a statement. */
struct jump {
    uint32_t statement;
    uint32_t from, to;  /* the innermost regions at its two ends */
    struct span digits; /* its label, from which TO is found; or none */
};

struct label {
    uint32_t region; /* the innermost around it */
    bool defined, targeted, taken;
    bool format; /* no jump can lead there */
};

struct planner {
    /* For the whole file: */
    const struct tree *tree;
    const struct choices *choices;
    const struct survey *survey;
    struct symbols *symbols;
    struct plan *plan;
    struct label *labels; /* by number; clear between procedures */
    uint32_t steps_added;
    bool failed; /* an error was reported */

    /* For one procedure: */
    const struct scope *scope;
    const char *name;
    ARRAY(const char *) entries; /* the names in its ENTRY statements, qualified */
    struct anchor declarations;
    bool own_probes, has_teams;

    uint32_t region; /* the innermost that is open */
    ARRAY(struct jump) jumps;
    ARRAY(uint32_t) labels_used;
    uint32_t last_fresh_label, temporaries, alternate_returns;
    const char *doubt; /* why it must be left alone */
    uint32_t doubted_statement;
};

static inline const struct statement *planner_statement(const struct planner *planner, uint32_t index)
{
    return &planner->tree->statements[index];
}

static inline bool planner_is_conditional(const struct planner *planner, uint32_t statement)
{
    return planner_statement(planner, statement)->sentence->conditional;
}

static inline struct anchor before(uint32_t statement)
{
    return (struct anchor){statement, SLOT_BEFORE};
}

static inline struct anchor after(uint32_t statement)
{
    return (struct anchor){statement, SLOT_AFTER};
}

/* A text that lives as long as the plan. */
PRINTF_LIKE(2) const char *planner_text(struct planner *planner, const char *format, ...);
/* The user's own spelling of SPAN, likewise. */
const char *planner_spelling(struct planner *planner, struct span span);

/* Steps at one anchor keep the order in which they are added. */
void add_step(struct planner *planner, struct step step);
void add_statement(struct planner *planner, struct anchor anchor, bool conditional, const char *text);
void add_landing(struct planner *planner, struct anchor anchor, bool conditional, uint32_t label);
void add_directive(struct planner *planner, struct anchor anchor, const char *text);
void add_change(struct planner *planner, uint32_t statement, enum step_kind kind);
void add_replacement(struct planner *planner, uint32_t statement, struct span span, const char *text);

struct request {
    enum region_kind kind;
    unsigned topics;
    const char *word; /* the region is named PROCEDURE_word_LINE */
    const char *name; /* or else this */
    enum wish wish;
    struct extent extent;
    bool conditional;
    bool forced; /* the user is not asked */
};

/* Start a region at ANCHOR, inside the open one, if the user wants it; else return NO_REGION. */
uint32_t open_region(struct planner *planner, struct anchor anchor, struct request request);
/* End REGION, unless it is NO_REGION. */
void close_region(struct planner *planner, struct anchor anchor, uint32_t region);
/* Record, with a warning, that a region cannot be had, if the user wants it. */
void forgo_region(struct planner *planner, struct request request, const char *reason);
void add_omission(struct planner *planner, const char *name, enum region_kind kind, uint32_t statement,
                  const char *reason, bool unexpected);

/* Give up the procedure. The first reason counts. */
void doubt(struct planner *planner, uint32_t statement, const char *reason);
/* Refuse the file. */
void refuse(struct planner *planner, uint32_t statement, const char *message);

#endif
