/* Turns statements into the grammar's tokens. It looks ahead where a construct's end is optional. */
#include "fadapt/parse/grammar.h"

static uint32_t statement_count(const struct parser *parser)
{
    return (uint32_t)parser->tree->script.sentences.count;
}

/* The first statement after STATEMENT that is no comment, or NULL. */
static const struct statement *following(const struct parser *parser, const struct statement *statement)
{
    const struct statement *end = parser->tree->statements + statement_count(parser);
    while (statement != NULL && ++statement < end)
        if (statement->kind != S_COMMENT)
            return statement;
    return NULL;
}

static bool closes(const struct statement *statement, const struct statement *opener)
{
    return statement != NULL && statement->kind == S_END_DIRECTIVE && statement->directive == opener->directive;
}

/* A directive may govern just one BLOCK construct, and then needs no END. */
static bool governs_lone_block(const struct parser *parser, const struct statement *directive)
{
    const struct statement *statement = following(parser, directive);
    if (statement == NULL || statement->kind != S_BLOCK || directive->sentence->channel != CHANNEL_OMP)
        return false;
    for (int depth = 0; statement != NULL && depth <= NESTING_LIMIT; statement = following(parser, statement)) {
        depth += (statement->kind == S_BLOCK) - (statement->kind == S_END_BLOCK || statement->kind == S_END_BLOCK_DATA);
        if (depth == 0)
            return !closes(following(parser, statement), directive);
    }
    return false;
}

static int atomic_token(const struct parser *parser, const struct statement *directive)
{
    enum {
        LONGEST_ATOMIC = 6 /* statements, in a compare with capture */
    };
    const struct statement *statement = following(parser, directive);
    bool compares = statement != NULL && statement->kind == S_IF_THEN, captures_in_else = false;
    for (int i = 0; i < LONGEST_ATOMIC && statement != NULL && statement->directive == NULL; i++) {
        captures_in_else |= compares && i == 2 && statement->kind == S_ELSE;
        statement = following(parser, statement);
    }
    if (closes(statement, directive))
        return TOKEN_OVER_BLOCK;
    return find_word(directive->action, "CAPTURE") && !captures_in_else ? TOKEN_OVER_TWO : TOKEN_OVER_ONE;
}

/* Whether STATEMENT transforms the loops of the directive above it. */
static bool is_stacked(const struct parser *parser, const struct statement *statement)
{
    if (!statement_transforms_loops(statement) || statement == parser->tree->statements)
        return false;
    while (statement > parser->tree->statements && (--statement)->kind == S_COMMENT)
        continue;
    return statement->kind == S_DIRECTIVE && statement->directive->shape == SHAPE_LOOP;
}

/* Directives that are stacked on one loop count as one, which only the last of their ENDs closes. */
static bool is_passed_over(const struct parser *parser, const struct statement *statement)
{
    if (statement->kind != S_END_DIRECTIVE || !statement_transforms_loops(statement))
        return statement->kind == S_COMMENT;
    const struct statement *next = following(parser, statement);
    return next != NULL && next->kind == S_END_DIRECTIVE && next->directive->shape == SHAPE_LOOP;
}

static int directive_token(const struct parser *parser, const struct statement *statement)
{
    switch (statement->directive->shape) {
    case SHAPE_NOTE:
        return TOKEN_NOTE;
    case SHAPE_ALONE:
        return TOKEN_SIMPLE;
    case SHAPE_BLOCK:
        return governs_lone_block(parser, statement) ? TOKEN_OVER_ONE : TOKEN_OVER_BLOCK;
    case SHAPE_LOOP:
        return is_stacked(parser, statement) ? TOKEN_NOTE : TOKEN_OVER_LOOP;
    case SHAPE_ATOMIC:
        return atomic_token(parser, statement);
    case SHAPE_SECTIONS:
        return TOKEN_OVER_SECTIONS;
    default:
        return TOKEN_SECTION;
    }
}

static int token_of(const struct parser *parser, const struct statement *statement)
{
    static const short tokens[] = {
#define X(kind, token) [kind] = TOKEN_##token,
        STATEMENT_KINDS(X)
#undef X
    };
    if (statement->kind == S_DIRECTIVE)
        return directive_token(parser, statement);
    if (statement->kind == S_END_DIRECTIVE && statement->directive->shape == SHAPE_LOOP)
        return TOKEN_END_LOOP_DIRECTIVE;
    return tokens[statement->kind];
}

static void track_loops(struct parser *parser, const struct statement *statement)
{
    parser->ending_label = statement->sentence->label;
    if (statement->kind == S_DO) {
        ARRAY_PUSH(parser->loop_labels, span_label(do_label(statement)));
        parser->ending_label = 0;
    } else if (statement->kind == S_END_DO && parser->loop_labels.count > 0) {
        parser->loop_labels.count--;
    }
}

int parser_read(struct parser *parser, struct extent *extent)
{
    if (parser->ending_label != 0 && parser->loop_labels.count > 0 &&
        ARRAY_LAST(parser->loop_labels) == parser->ending_label) {
        parser->loop_labels.count--;
        *extent = (struct extent){parser->next - 1, parser->next - 1};
        return TOKEN_LOOP_ENDS;
    }
    while (parser->next < statement_count(parser) && is_passed_over(parser, &parser->tree->statements[parser->next]))
        parser->next++;
    *extent = (struct extent){parser->next, parser->next};
    if (parser->next == statement_count(parser))
        return TOKEN_YYEOF;
    const struct statement *statement = &parser->tree->statements[parser->next++];
    track_loops(parser, statement);
    int token = token_of(parser, statement);
    parser->unclosed[extent->first] = token >= TOKEN_PROGRAM && token <= TOKEN_OVER_TWO;
    return token;
}
