/* What the grammar's actions and its token stream share. Private to this folder. */
#ifndef PAT_FADAPT_PARSER_H
#define PAT_FADAPT_PARSER_H

#include "fadapt/parse/tree.h"

struct list {
    struct node *head, *tail;
};

struct parser {
    struct tree *tree;
    size_t free_nodes; /* in the tree's last block */

    uint32_t next;               /* the statement to read */
    ARRAY(uint32_t) loop_labels; /* of the open DO loops; 0 for one without */
    uint32_t ending_label;       /* of the last statement read, which may end loops */

    char *error; /* the first */
    uint32_t error_statement;
    bool *unclosed; /* for each statement: it opens a construct that has not ended */
};

enum {
    BARE = 0,
    HEADED = 1,
    CLOSED = 2,
    ENCLOSED = HEADED | CLOSED
};

/* The next token, for the grammar. */
int parser_read(struct parser *parser, struct extent *extent);

struct node *parser_node(struct parser *parser, enum node_kind kind, struct extent extent, unsigned form,
                         struct list body);
struct node *parser_unit(struct parser *parser, enum node_kind kind, struct extent extent, unsigned form,
                         struct list body, struct list contained);
/* These also check that the closing directive fits the opening one. */
struct node *parser_directive(struct parser *parser, struct extent extent, struct list body);
struct node *parser_profile(struct parser *parser, struct extent extent, struct list body);

struct list list_of(struct node *node);
struct list list_add(struct list list, struct node *node);
struct list list_join(struct list first, struct list second);

PRINTF_LIKE(3) void parser_fail(struct parser *parser, uint32_t statement, const char *format, ...);
/* FOUND came where only CLOSER, if not NULL, or something inside its construct could. */
void parser_misplaced(struct parser *parser, uint32_t statement, const char *found, const char *closer);
void parser_too_deep(struct parser *parser, uint32_t statement);

#endif
