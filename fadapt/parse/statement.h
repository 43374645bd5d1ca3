/* What each sentence is. Where only its place can tell, the kind names the ambiguity and the grammar settles it. */
#ifndef PAT_FADAPT_STATEMENT_H
#define PAT_FADAPT_STATEMENT_H

#include "fadapt/parse/directive.h"
#include "fadapt/parse/span.h"
#include "fadapt/source/sentence.h"

/* X(kind, the grammar's token) */
#define STATEMENT_KINDS(X)                                                                                             \
    X(S_UNKNOWN, UNKNOWN)                                                                                              \
    X(S_INCLUDE, NOTE) /* of a file that was not found */                                                              \
    X(S_PROGRAM, PROGRAM)                                                                                              \
    X(S_MODULE, MODULE)                                                                                                \
    X(S_SUBMODULE, MODULE)                                                                                             \
    X(S_BLOCK_DATA, BLOCK_DATA)                                                                                        \
    X(S_HEADER, HEADER)                                                                                                \
    X(S_TYPED_HEADER, TYPED_HEADER)         /* or an array whose name begins with FUNCTION */                          \
    X(S_MODULE_HEADER, MODULE_HEADER)       /* or a module whose name begins with SUBROUTINE */                        \
    X(S_MODULE_PROCEDURE, MODULE_PROCEDURE) /* a header, a line of an interface, or such a module */                   \
    X(S_CONTAINS, CONTAINS)                                                                                            \
    X(S_END, END)                                                                                                      \
    X(S_END_BLOCK_DATA, END_BLOCK_DATA) /* or of a BLOCK whose name begins with DATA */                                \
    X(S_INTERFACE, INTERFACE)                                                                                          \
    X(S_END_INTERFACE, END_INTERFACE)                                                                                  \
    X(S_TYPE, TYPE)                                                                                                    \
    X(S_END_TYPE, END_TYPE)                                                                                            \
    X(S_USE, DECLARATION)                                                                                              \
    X(S_IMPLICIT, DECLARATION)                                                                                         \
    X(S_TYPED, DECLARATION)  /* gives names a type, and perhaps a shape */                                             \
    X(S_SHAPED, DECLARATION) /* DIMENSION, COMMON and the like */                                                      \
    X(S_ACCESS, DECLARATION)                                                                                           \
    X(S_DECLARATION, DECLARATION)                                                                                      \
    X(S_ANYWHERE, SIMPLE) /* FORMAT, DATA, NAMELIST */                                                                 \
    X(S_ENTRY, SIMPLE)                                                                                                 \
    X(S_ASSIGNMENT, SIMPLE) /* or a statement function */                                                              \
    X(S_ACTION, SIMPLE)                                                                                                \
    X(S_CALL, SIMPLE)                                                                                                  \
    X(S_READ, SIMPLE)                                                                                                  \
    X(S_WRITE, SIMPLE)                                                                                                 \
    X(S_OPEN, SIMPLE)                                                                                                  \
    X(S_CLOSE, SIMPLE)                                                                                                 \
    X(S_OTHER_IO, SIMPLE)                                                                                              \
    X(S_RETURN, SIMPLE)                                                                                                \
    X(S_EXIT, SIMPLE)                                                                                                  \
    X(S_CYCLE, SIMPLE)                                                                                                 \
    X(S_GOTO, SIMPLE)                                                                                                  \
    X(S_COMPUTED_GOTO, SIMPLE)                                                                                         \
    X(S_ASSIGNED_GOTO, SIMPLE)                                                                                         \
    X(S_ASSIGN, SIMPLE)                                                                                                \
    X(S_ARITHMETIC_IF, SIMPLE)                                                                                         \
    X(S_IF, SIMPLE) /* only while classifying: the kind becomes that of its action */                                  \
    X(S_IF_THEN, IF_THEN)                                                                                              \
    X(S_ELSE, ELSE)                                                                                                    \
    X(S_END_IF, END_IF)                                                                                                \
    X(S_SELECT, SELECT)                                                                                                \
    X(S_CASE, CASE)                                                                                                    \
    X(S_END_SELECT, END_SELECT)                                                                                        \
    X(S_DO, DO)                                                                                                        \
    X(S_END_DO, END_DO)                                                                                                \
    X(S_BLOCK, BLOCK)                                                                                                  \
    X(S_END_BLOCK, END_BLOCK)                                                                                          \
    X(S_ASSOCIATE, ASSOCIATE)                                                                                          \
    X(S_END_ASSOCIATE, END_ASSOCIATE)                                                                                  \
    X(S_CRITICAL, CRITICAL)                                                                                            \
    X(S_END_CRITICAL, END_CRITICAL)                                                                                    \
    X(S_CHANGE_TEAM, CHANGE_TEAM)                                                                                      \
    X(S_END_TEAM, END_TEAM)                                                                                            \
    X(S_WHERE, WHERE)                                                                                                  \
    X(S_ELSEWHERE, ELSEWHERE) /* or ELSE with a name that begins with WHERE */                                         \
    X(S_END_WHERE, END_WHERE)                                                                                          \
    X(S_FORALL, FORALL)                                                                                                \
    X(S_END_FORALL, END_FORALL)                                                                                        \
    X(S_PROFILING, NOTE)                                                                                               \
    X(S_NOPROFILING, NOTE)                                                                                             \
    X(S_PROFILE, PROFILE)                                                                                              \
    X(S_PROFILE_BEGIN, PROFILE_BEGIN)                                                                                  \
    X(S_END_PROFILE, END_PROFILE)                                                                                      \
    X(S_BAD_ADP, BAD_ADP)                                                                                              \
    X(S_DIRECTIVE, NOTE) /* of OpenMP or OpenACC; its shape decides the token */                                       \
    X(S_END_DIRECTIVE, END_DIRECTIVE)                                                                                  \
    X(S_COMMENT, NOTE) /* only looked like a directive */

enum statement_kind {
#define X(kind, token) kind,
    STATEMENT_KINDS(X)
#undef X
};

struct statement {
    const struct sentence *sentence;
    const char *text; /* the whole normal text */
    /* Past any construct name and any IF (...); in a directive, past its name. */
    const char *action;
    const struct directive *directive;
    enum statement_kind kind;
    bool guarded; /* the action of an IF statement */
};

/* One statement for each of the script's sentences. The caller frees the array. */
struct statement *classify_script(const struct script *script);

static inline const char *statement_end(const struct statement *statement)
{
    return statement->text + statement->sentence->length;
}

/* Whether it is a directive such as TILE or UNROLL, or the END of one. */
static inline bool statement_transforms_loops(const struct statement *statement)
{
    return statement->directive != NULL && (statement->directive->traits & TRAIT_TRANSFORMS) != 0;
}

static inline struct place statement_place(const struct script *script, const struct statement *statement)
{
    return source_place(script->source, script_origin(script, statement->text));
}

/* The name before the colon, which may be empty. */
static inline struct span construct_name(const struct statement *statement)
{
    bool named = !statement->guarded && statement->action > statement->text;
    return (struct span){statement->text, named ? statement->action - 1 : statement->text};
}

/* The digits of a DO statement's label, which may be none. */
static inline struct span do_label(const struct statement *statement)
{
    return (struct span){statement->action + 2, skip_digits(statement->action + 2)};
}

#endif
