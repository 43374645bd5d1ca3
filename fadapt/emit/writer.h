/* Copies a source to the output, from front to back, and puts new lines in between. Copied text keeps its columns, and
 * line markers keep every line at its place in the user's files. */
#ifndef PAT_FADAPT_WRITER_H
#define PAT_FADAPT_WRITER_H

#include "fadapt/source/source.h"

struct writer {
    const struct source *source;
    struct text *output;
    uint32_t cursor;       /* the next byte of the source */
    size_t line;           /* the index of its line */
    bool resuming;         /* what is copied next continues a statement */
    size_t line_start;     /* in the output, of the line being written */
    uint32_t file, number; /* where the compiler will take that line to be */
    uint32_t main_number;  /* the line at which the main file was last left */
};

enum line_style {
    STYLE_CODE,
    STYLE_CONDITIONAL,
    STYLE_DIRECTIVE
};

/* How to write a new statement. */
struct new_line {
    enum line_style style;
    uint32_t label;
    size_t at; /* the index of the source's line that it counts as */
};

struct writer writer_start(const struct source *source, struct text *output);

/* Copy the rest. */
void writer_finish(struct writer *writer);

/* Copy up to OFFSET, if the cursor is not past it. */
void writer_copy_to(struct writer *writer, uint32_t offset);
void writer_move_to(struct writer *writer, uint32_t offset);
/* End the output's line, if one has begun. */
void writer_end_line(struct writer *writer);
/* Make the next line count as the source's line AT. */
void writer_mark(struct writer *writer, size_t at);

/* Columns that a new line may fill. */
unsigned writer_width(const struct writer *writer);
/* Whether COUNT more bytes fit on the line that has begun. */
bool writer_has_room(const struct writer *writer, size_t count);

/* Break off the statement being copied, and put TEXT on a continuation line; MORE says that copying will resume. */
void writer_continue_with(struct writer *writer, const char *text, struct new_line line, bool more);

#endif
