#include "fadapt/parse/parser.h"

#include <stdarg.h>

#define NODES_IN_BLOCK 256

struct list list_of(struct node *node)
{
    return (struct list){node, node};
}

struct list list_join(struct list first, struct list second)
{
    if (first.head == NULL || second.head == NULL)
        return first.head ? first : second;
    first.tail->next = second.head;
    return (struct list){first.head, second.tail};
}

struct list list_add(struct list list, struct node *node)
{
    return list_join(list, list_of(node));
}

static void rise_above(struct parser *parser, struct node *node, const struct node *children)
{
    for (const struct node *child = children; child != NULL; child = child->next) {
        unsigned height = child->height + (child->kind != NODE_ARM && child->kind != NODE_STATEMENT);
        if (height > node->height)
            node->height = (uint16_t)height;
    }
    if (node->height > NESTING_LIMIT)
        parser_too_deep(parser, node->first);
}

struct node *parser_node(struct parser *parser, enum node_kind kind, struct extent extent, unsigned form,
                         struct list body)
{
    if (parser->free_nodes == 0) {
        ARRAY_PUSH(parser->tree->blocks, xcalloc(NODES_IN_BLOCK, sizeof(struct node)));
        parser->free_nodes = NODES_IN_BLOCK;
    }
    struct node *node = ARRAY_LAST(parser->tree->blocks) + NODES_IN_BLOCK - parser->free_nodes--;
    *node = (struct node){.kind = kind,
                          .first = extent.first,
                          .last = extent.last,
                          .headed = (form & HEADED) != 0,
                          .closed = (form & CLOSED) != 0,
                          .body = body.head};
    if (kind != NODE_ARM)
        parser->unclosed[extent.first] = false;
    rise_above(parser, node, body.head);
    return node;
}

struct node *parser_unit(struct parser *parser, enum node_kind kind, struct extent extent, unsigned form,
                         struct list body, struct list contained)
{
    struct node *unit = parser_node(parser, kind, extent, form, body);
    unit->contained = contained.head;
    rise_above(parser, unit, contained.head);
    return unit;
}

struct node *parser_directive(struct parser *parser, struct extent extent, struct list body)
{
    const struct directive *opened = parser->tree->statements[extent.first].directive;
    const struct statement *end = &parser->tree->statements[extent.last];
    bool ends_stacked = opened->shape == SHAPE_LOOP && statement_transforms_loops(end);
    if (end->directive != opened && !ends_stacked)
        parser_fail(parser, extent.last, "expected END of the '%s' directive on line %u", opened->name,
                    tree_place(parser->tree, extent.first).line);
    return parser_node(parser, NODE_DIRECTIVE, extent, ENCLOSED, body);
}

struct node *parser_profile(struct parser *parser, struct extent extent, struct list body)
{
    struct span opened = profile_name(&parser->tree->statements[extent.first]);
    struct span closed = profile_name(&parser->tree->statements[extent.last]);
    if (span_length(closed) > 0 && !spans_equal(opened, closed))
        parser_fail(parser, extent.last, "this ends region %.*s, but %.*s of line %u must end first",
                    span_length(closed), closed.from, span_length(opened), opened.from,
                    tree_place(parser->tree, extent.first).line);
    return parser_node(parser, NODE_PROFILE, extent, ENCLOSED, body);
}

void parser_fail(struct parser *parser, uint32_t statement, const char *format, ...)
{
    if (parser->error != NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    parser->error = xvasprintf(format, arguments);
    va_end(arguments);
    parser->error_statement = statement;
}

void parser_misplaced(struct parser *parser, uint32_t statement, const char *found, const char *closer)
{
    const struct tree *tree = parser->tree;
    if (statement < tree->script.sentences.count && tree->statements[statement].kind == S_BAD_ADP)
        parser_fail(
            parser, statement,
            "unknown !adp$ directive; write profiling, noprofiling, profile NAME [begin] or end profile [NAME]");
    else if (closer != NULL)
        parser_fail(parser, statement, "%s comes too early or does not belong here; expected %s", found, closer);
    else
        parser_fail(parser, statement, "%s does not belong here", found);
}

void parser_too_deep(struct parser *parser, uint32_t statement)
{
    parser_fail(parser, statement, "constructs nest over the limit of %d deep; move some into a procedure",
                NESTING_LIMIT);
}
