/* The structure of a Fortran file. A token is a whole statement or directive; a location is a range of them. */
%require "3.6"
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {struct extent}
%define parse.error custom
%define parse.lac full
%locations
%param {struct parser *parser}
%expect 0
%initial-action {
    @$ = (struct extent){0, UINT32_MAX};
    (void)yynerrs; /* newer compilers warn that Bison only ever raises it */
}

%code requires {
#include "fadapt/parse/parser.h"
}

%code {
/* What is empty begins after it ends, and so adds nothing to the extent around it. */
#define YYLLOC_DEFAULT(extent, parts, count)                                                                           \
    ((extent).first = (count) ? YYRHSLOC(parts, 1).first : YYRHSLOC(parts, 0).last + 1,                                \
     (extent).last = YYRHSLOC(parts, count).last)

#define NOTHING ((struct list){0})
#define grammar_lex(value, extent, parser) parser_read(parser, extent)
#define grammar_error(extent, parser, message) ((void)(message), parser_too_deep(parser, (extent)->last))
}

%token YYEOF 0 "the end of the file"
%token UNKNOWN "text that is no Fortran statement" BAD_ADP "an unknown !adp$ directive"
%token NOTE "this directive" DECLARATION "a declaration" SIMPLE "this statement" CONTAINS "CONTAINS"
%token ELSE "ELSE" CASE "CASE" ELSEWHERE "ELSEWHERE" SECTION "SECTION" LOOP_ENDS "the end of a labelled DO loop"

/* Each of these opens a construct; they stay together, from PROGRAM to OVER_TWO. */
%token PROGRAM "PROGRAM" MODULE "MODULE" BLOCK_DATA "BLOCK DATA" HEADER "a procedure"
%token TYPED_HEADER "a function" MODULE_HEADER "a module subroutine" MODULE_PROCEDURE "MODULE PROCEDURE"
%token INTERFACE "INTERFACE" TYPE "a type definition" IF_THEN "IF" SELECT "SELECT" DO "DO" BLOCK "BLOCK"
%token ASSOCIATE "ASSOCIATE" CRITICAL "CRITICAL" CHANGE_TEAM "CHANGE TEAM" WHERE "WHERE" FORALL "FORALL"
%token PROFILE "!adp$ profile" PROFILE_BEGIN "!adp$ profile ... begin"
%token OVER_BLOCK "a block directive" OVER_LOOP "a loop directive" OVER_SECTIONS "SECTIONS"
%token OVER_ONE "a directive for one statement" OVER_TWO "a directive for two statements"

/* Each of these closes one; they stay together, from END to END_DIRECTIVE. */
%token END "END" END_BLOCK "END BLOCK" END_BLOCK_DATA "END BLOCK DATA" END_INTERFACE "END INTERFACE"
%token END_TYPE "END TYPE" END_IF "END IF" END_SELECT "END SELECT" END_DO "END DO" END_ASSOCIATE "END ASSOCIATE"
%token END_CRITICAL "END CRITICAL" END_TEAM "END TEAM" END_WHERE "END WHERE" END_FORALL "END FORALL"
%token END_PROFILE "!adp$ end profile" END_DIRECTIVE "an END directive"
%token END_LOOP_DIRECTIVE "the END directive of a loop"

%type <struct list> units block contained procedures interfaces components else_arms cases sections masked notes
%type <struct list> first_statements
%type <struct node *> unit procedure subprogram item first_item executable simple declaration note contains
%type <struct node *> type loop if_arm else_arm case_arm first_section section directive governed ambiguous

%%

file
    : units                                         { parser->tree->units = $1.head; }

units
    : %empty                                        { $$ = NOTHING; }
    | units unit                                    { $$ = list_add($1, $2); }
    | units note                                    { $$ = list_add($1, $2); }

unit
    : procedure
    | PROGRAM block contained END                   { $$ = parser_unit(parser, NODE_PROGRAM, @$, ENCLOSED, $2, $3); }
    | first_statements contained END                { $$ = parser_unit(parser, NODE_PROGRAM, @$, CLOSED, $1, $2); }
    | contained END                                 { $$ = parser_unit(parser, NODE_PROGRAM, @$, CLOSED, NOTHING, $1); }
    | module block contained END                    { $$ = parser_unit(parser, NODE_MODULE, @$, ENCLOSED, $2, $3); }
    | BLOCK_DATA block end_block_data               { $$ = parser_node(parser, NODE_MODULE, @$, ENCLOSED, $2); }

module: MODULE | MODULE_HEADER | MODULE_PROCEDURE
end_block_data: END | END_BLOCK_DATA

first_statements
    : first_item block                              { $$ = list_join(list_of($1), $2); }

procedure
    : HEADER block contained END                    { $$ = parser_unit(parser, NODE_PROCEDURE, @$, ENCLOSED, $2, $3); }
    | TYPED_HEADER block contained END              { $$ = parser_unit(parser, NODE_PROCEDURE, @$, ENCLOSED, $2, $3); }

subprogram
    : procedure
    | MODULE_HEADER block contained END             { $$ = parser_unit(parser, NODE_PROCEDURE, @$, ENCLOSED, $2, $3); }

contained
    : %empty                                        { $$ = NOTHING; }
    | procedures

procedures
    : contains                                      { $$ = list_of($1); }
    | procedures note                               { $$ = list_add($1, $2); }
    | procedures subprogram                         { $$ = list_add($1, $2); }
    | procedures MODULE_PROCEDURE block contained END
        { $$ = list_add($1, parser_unit(parser, NODE_PROCEDURE, (struct extent){@2.first, @5.last}, ENCLOSED, $3, $4)); }

block
    : %empty                                        { $$ = NOTHING; }
    | block item                                    { $$ = list_add($1, $2); }

item: first_item | note | ambiguous

/* What can begin a main program that has no PROGRAM statement. */
first_item
    : executable
    | declaration
    | type
    | INTERFACE interfaces END_INTERFACE            { $$ = parser_node(parser, NODE_INTERFACE, @$, ENCLOSED, $2); }

interfaces
    : %empty                                        { $$ = NOTHING; }
    | interfaces subprogram                         { $$ = list_add($1, $2); }
    | interfaces note                               { $$ = list_add($1, $2); }
    | interfaces declaration
    | interfaces MODULE_PROCEDURE

type
    : TYPE components END_TYPE                      { $$ = parser_node(parser, NODE_TYPE, @$, ENCLOSED, $2); }

components
    : %empty                                        { $$ = NOTHING; }
    | components type                               { $$ = list_add($1, $2); }
    | components declaration
    | components ambiguous
    | components contains
    | components note

executable
    : simple
    | loop
    | directive
    | if_arm else_arms END_IF                       { $$ = parser_node(parser, NODE_CHOICE, @$, ENCLOSED, list_join(list_of($1), $2)); }
    | SELECT notes cases END_SELECT                 { $$ = parser_node(parser, NODE_CHOICE, @$, ENCLOSED, $3); }
    | BLOCK block end_block                         { $$ = parser_node(parser, NODE_BLOCK, @$, ENCLOSED, $2); }
    | ASSOCIATE block END_ASSOCIATE                 { $$ = parser_node(parser, NODE_SCOPE, @$, ENCLOSED, $2); }
    | CRITICAL block END_CRITICAL                   { $$ = parser_node(parser, NODE_SCOPE, @$, ENCLOSED, $2); }
    | CHANGE_TEAM block END_TEAM                    { $$ = parser_node(parser, NODE_SCOPE, @$, ENCLOSED, $2); }
    | WHERE masked END_WHERE                        { $$ = parser_node(parser, NODE_MASKED, @$, ENCLOSED, $2); }
    | FORALL block END_FORALL                       { $$ = parser_node(parser, NODE_MASKED, @$, ENCLOSED, $2); }
    | PROFILE executable                            { $$ = parser_node(parser, NODE_PROFILE, @$, HEADED, list_of($2)); }
    | PROFILE_BEGIN block END_PROFILE               { $$ = parser_profile(parser, @$, $2); }

end_block: END_BLOCK | END_BLOCK_DATA

loop
    : DO block END_DO                               { $$ = parser_node(parser, NODE_DO, @$, ENCLOSED, $2); }
    | DO block LOOP_ENDS                            { $$ = parser_node(parser, NODE_DO, @$, HEADED, $2); }

if_arm
    : IF_THEN block                                 { $$ = parser_node(parser, NODE_ARM, @$, HEADED, $2); }

else_arms
    : %empty                                        { $$ = NOTHING; }
    | else_arms else_arm                            { $$ = list_add($1, $2); }

else_arm
    : else block                                    { $$ = parser_node(parser, NODE_ARM, @$, HEADED, $2); }

else: ELSE | ELSEWHERE

cases
    : %empty                                        { $$ = NOTHING; }
    | cases case_arm                                { $$ = list_add($1, $2); }

case_arm
    : CASE block                                    { $$ = parser_node(parser, NODE_ARM, @$, HEADED, $2); }

masked
    : block
    | masked ELSEWHERE block                        { $$ = list_join($1, $3); }

directive
    : OVER_BLOCK block END_DIRECTIVE                { $$ = parser_directive(parser, @$, $2); }
    | OVER_SECTIONS sections END_DIRECTIVE          { $$ = parser_directive(parser, @$, $2); }
    | OVER_LOOP notes governed END_LOOP_DIRECTIVE   { $$ = parser_directive(parser, @$, list_of($3)); }
    | OVER_LOOP notes governed                      { $$ = parser_node(parser, NODE_DIRECTIVE, @$, HEADED, list_of($3)); }
    | OVER_ONE executable                           { $$ = parser_node(parser, NODE_DIRECTIVE, @$, HEADED, list_of($2)); }
    | OVER_TWO executable executable                { $$ = parser_node(parser, NODE_DIRECTIVE, @$, HEADED, list_add(list_of($2), $3)); }

governed
    : loop
    | PROFILE loop                                  { $$ = parser_node(parser, NODE_PROFILE, @$, HEADED, list_of($2)); }
    | PROFILE_BEGIN loop END_PROFILE                { $$ = parser_profile(parser, @$, list_of($2)); }

sections
    : first_section                                 { $$ = list_of($1); }
    | sections section                              { $$ = list_add($1, $2); }

first_section
    : block                                         { $$ = parser_node(parser, NODE_ARM, @$, BARE, $1); }

section
    : SECTION block                                 { $$ = parser_node(parser, NODE_ARM, @$, HEADED, $2); }

notes
    : %empty                                        { $$ = NOTHING; }
    | notes note                                    { $$ = list_add($1, $2); }

simple
    : SIMPLE                                        { $$ = parser_node(parser, NODE_STATEMENT, @$, ENCLOSED, NOTHING); }

declaration
    : DECLARATION                                   { $$ = parser_node(parser, NODE_STATEMENT, @$, ENCLOSED, NOTHING); }
    | UNKNOWN                                       { $$ = parser_node(parser, NODE_STATEMENT, @$, ENCLOSED, NOTHING); }

ambiguous
    : TYPED_HEADER                                  { $$ = parser_node(parser, NODE_STATEMENT, @$, ENCLOSED, NOTHING); }

note
    : NOTE                                          { $$ = parser_node(parser, NODE_STATEMENT, @$, ENCLOSED, NOTHING); }

contains
    : CONTAINS                                      { $$ = parser_node(parser, NODE_STATEMENT, @$, ENCLOSED, NOTHING); }

%%

static int yyreport_syntax_error(const yypcontext_t *context, struct parser *parser)
{
    yysymbol_kind_t expected[YYNTOKENS];
    const char *closer = NULL;
    for (int i = yypcontext_expected_tokens(context, expected, YYNTOKENS); i-- > 0;)
        if (expected[i] >= YYSYMBOL_END && expected[i] <= YYSYMBOL_END_DIRECTIVE)
            closer = yysymbol_name(expected[i]);
    parser_misplaced(parser, yypcontext_location(context)->first, yysymbol_name(yypcontext_token(context)), closer);
    return 0;
}
