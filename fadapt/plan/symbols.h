/* What the declarations in this file show about a name. No module file is read, so many answers are "unknown". */
#ifndef PAT_FADAPT_SYMBOLS_H
#define PAT_FADAPT_SYMBOLS_H

#include "fadapt/parse/tree.h"

struct scope {
    const struct node *unit;
    const struct scope *host;
};

/* Reads a unit's declarations when first asked about them. */
struct symbols;

struct symbols *symbols_new(const struct tree *tree);
void symbols_free(struct symbols *symbols);

/* True only if it is certain that NAME cannot be a statement function of SCOPE. */
bool symbols_rule_out_function(struct symbols *symbols, const struct scope *scope, struct span name);
/* Whether UNIT's own declarations name NAME, in every build, and give it no shape. */
bool symbols_declare_scalar(struct symbols *symbols, const struct node *unit, struct span name);
/* Whether SCOPE or a host is known to declare or import NAME. */
bool symbols_know(struct symbols *symbols, const struct scope *scope, struct span name);
/* Whether UNIT has a SAVE statement without a list. */
bool symbols_save_all(struct symbols *symbols, const struct node *unit);
/* Whether UNIT uses all of a module whose names cannot be known. */
bool symbols_import_blindly(struct symbols *symbols, const struct node *unit);

#endif
