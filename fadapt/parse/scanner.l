/* Fortran reserves no word and fixed form needs no blank, so a statement is known only by its whole shape. Once its
 * brackets are emptied that shape is regular. Every rule matches up to the newline, and so the first that fits wins. */
%top{
#include "fadapt/parse/scanner.h"
}

%option reentrant prefix="outline_" 8bit batch never-interactive warn nodefault
%option noyywrap nounput noinput nounistd noyyalloc noyyrealloc

NAME        [A-Z][A-Z0-9_$]*
LABEL       [0-9]+
P           "()"
REST        .*\n
NAMED       {NAME}?\n
VARIABLE    {NAME}({P}|"[]"|[%.]{NAME})*
INTRINSIC   INTEGER|REAL|COMPLEX|LOGICAL|CHARACTER|DOUBLEPRECISION|DOUBLECOMPLEX|BYTE|UNSIGNED
LENGTH      "*"([0-9]+|{P})
TYPE        {INTRINSIC}({P}|{LENGTH})?|(TYPE|CLASS){P}
PREFIX      (RECURSIVE|NON_RECURSIVE|PURE|IMPURE|ELEMENTAL|SIMPLE|MODULE)*
DO          DO({LABEL})?,?

%%

{VARIABLE}=[^,\n]*\n                                    return S_ASSIGNMENT;

{DO}({NAME}={REST}|WHILE{P}\n|CONCURRENT{P}{REST}|\n)   return S_DO;
ENDDO{NAMED}                                            return S_END_DO;
IF{P}THEN\n                                             return S_IF_THEN;
IF{P}{LABEL},{LABEL},{LABEL}\n                          return S_ARITHMETIC_IF;
IF{P}[A-Z]{REST}                                        return S_IF;
ELSEWHERE{P}?{NAMED}                                    return S_ELSEWHERE;
ELSE(IF{P}THEN)?{NAMED}                                 return S_ELSE;
ENDIF{NAMED}                                            return S_END_IF;
SELECT(CASE|TYPE|RANK){P}\n                             return S_SELECT;
(CASE|RANK|TYPEIS|CLASSIS){P}{NAMED}                    |
(CASE|RANK|CLASS)DEFAULT{NAMED}                         return S_CASE;
ENDSELECT{NAMED}                                        return S_END_SELECT;
BLOCK\n                                                 return S_BLOCK;
BLOCKDATA{NAMED}                                        return S_BLOCK_DATA;
ENDBLOCKDATA[A-Z0-9_$]*\n                               return S_END_BLOCK_DATA;
ENDBLOCK{NAMED}                                         return S_END_BLOCK;
ASSOCIATE{P}\n                                          return S_ASSOCIATE;
ENDASSOCIATE{NAMED}                                     return S_END_ASSOCIATE;
CRITICAL{P}?\n                                          return S_CRITICAL;
ENDCRITICAL{NAMED}                                      return S_END_CRITICAL;
CHANGETEAM{P}\n                                         return S_CHANGE_TEAM;
ENDTEAM{P}?{NAMED}                                      return S_END_TEAM;
WHERE{P}\n                                              return S_WHERE;
ENDWHERE{NAMED}                                         return S_END_WHERE;
FORALL{P}\n                                             return S_FORALL;
ENDFORALL{NAMED}                                        return S_END_FORALL;

CALL{VARIABLE}\n                                        return S_CALL;
RETURN{REST}                                            return S_RETURN;
EXIT{NAMED}                                             return S_EXIT;
CYCLE{NAMED}                                            return S_CYCLE;
GOTO{LABEL}\n                                           return S_GOTO;
GOTO{P}{REST}                                           return S_COMPUTED_GOTO;
GOTO{NAME}(,?{P})?\n                                    return S_ASSIGNED_GOTO;
ASSIGN{LABEL}TO{NAME}\n                                 return S_ASSIGN;
READ{REST}                                              return S_READ;
(WRITE{P}|PRINT|TYPE([*0-9']|{NAME},)){REST}            return S_WRITE;
OPEN{P}\n                                               return S_OPEN;
CLOSE{P}\n                                              return S_CLOSE;
(INQUIRE{P}|WAIT{P}|REWIND|BACKSPACE|ENDFILE|FLUSH){REST} return S_OTHER_IO;
(CONTINUE|FAILIMAGE|SYNC(ALL|MEMORY))\n                 |
(ALLOCATE|DEALLOCATE|NULLIFY|LOCK|UNLOCK|FORMTEAM){P}\n |
(SYNC(ALL|MEMORY|IMAGES|TEAM)|EVENT(POST|WAIT)){P}\n    |
(STOP|ERRORSTOP|PAUSE|(WHERE|FORALL){P}){REST}          return S_ACTION;

PROGRAM{NAME}\n                                         return S_PROGRAM;
MODULEPROCEDURE{NAME}\n                                 return S_MODULE_PROCEDURE;
MODULE{PREFIX}SUBROUTINE{NAME}\n                        return S_MODULE_HEADER;
MODULE{NAME}\n                                          return S_MODULE;
SUBMODULE{P}{NAME}\n                                    return S_SUBMODULE;
{TYPE}FUNCTION{NAME}{P}\n                               return S_TYPED_HEADER;
{PREFIX}SUBROUTINE{NAME}{P}?(BIND{P})?\n                |
{PREFIX}({TYPE}{PREFIX})?FUNCTION{NAME}{LENGTH}?{P}((RESULT|BIND){P})*\n return S_HEADER;
ENTRY{NAME}{P}?((RESULT|BIND){P})*\n                    return S_ENTRY;
CONTAINS\n                                              return S_CONTAINS;
END((PROGRAM|MODULE|SUBMODULE|SUBROUTINE|FUNCTION|PROCEDURE){NAME}?)?\n return S_END;

(ABSTRACT)?INTERFACE({NAME}{P}?)?\n                     return S_INTERFACE;
ENDINTERFACE({NAME}{P}?)?\n                             return S_END_INTERFACE;
TYPE((,|::){REST}|{NAME}{P}?\n)                         |
STRUCTURE{REST}                                         return S_TYPE;
END(TYPE|STRUCTURE){NAMED}                              return S_END_TYPE;
USE{REST}                                               return S_USE;
IMPLICIT{REST}                                          return S_IMPLICIT;
({TYPE}|RECORD\/).{REST}                                return S_TYPED;
(DIMENSION|COMMON|ALLOCATABLE|POINTER|TARGET){REST}     return S_SHAPED;
(PUBLIC|PRIVATE){REST}                                  return S_ACCESS;
(FORMAT{P}|DATA|NAMELIST\/){REST}                       return S_ANYWHERE;
(PARAMETER|EXTERNAL|INTRINSIC|SAVE|EQUIVALENCE|IMPORT){REST} |
(INTENT{P}|OPTIONAL|VALUE|VOLATILE|ASYNCHRONOUS){REST}  |
(PROTECTED|CONTIGUOUS|CODIMENSION|BIND{P}){REST}        |
(AUTOMATIC|STATIC|ENUM|GENERIC|FINAL){REST}             |
(MODULE)?PROCEDURE{REST}                                |
(SEQUENCE|ENDENUM|(END)?(UNION|MAP))\n                  return S_DECLARATION;
INCLUDE'+\n                                             return S_INCLUDE;

{REST}                                                  |
.                                                       return S_UNKNOWN;

%%

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
    (void)scanner;
    return xcalloc(1, size);
}

void *yyrealloc(void *bytes, yy_size_t size, yyscan_t scanner)
{
    (void)scanner;
    return xreallocarray(bytes, 1, size);
}

void *scanner_new(void)
{
    yyscan_t scanner = NULL;
    yylex_init(&scanner);
    return scanner;
}

void scanner_free(void *scanner)
{
    yylex_destroy(scanner);
}

enum statement_kind scanner_match(void *scanner, struct text *outline)
{
    text_add(outline, "\n\0", 3); /* flex wants two NULs */
    YY_BUFFER_STATE buffer = yy_scan_buffer(outline->bytes, outline->length, scanner);
    enum statement_kind kind = yylex(scanner);
    yy_delete_buffer(buffer, scanner);
    return kind;
}
