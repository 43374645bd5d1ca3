#include "fadapt/emit/probes.h"

#include "fadapt/emit/wrap.h"

static const char *family(bool own_probes)
{
    return own_probes ? "PAT" : "DALIB";
}

static void add_constant(const struct writer *writer, struct text *call, const char *string)
{
    text_add_char(call, '\'');
    for (; *string != '\0'; string++) {
        if (*string == '\'' || (*string == '\\' && writer->source->dialect->backslash))
            text_add_char(call, *string);
        text_add_char(call, (char)((unsigned char)*string < ' ' ? '?' : *string));
    }
    text_add_char(call, '\'');
}

void write_start(struct writer *writer, struct new_line line, const struct region *region)
{
    struct text call = {0};
    text_printf(&call, "call %s_start_region(%d,'%s',%d,", family(region->own_probes), region->id, region->name,
                region->kind);
    add_constant(writer, &call, region->file);
    text_printf(&call, ",%d,%d)", region->file_id, region->line_start);
    write_statement(writer, line, call.bytes);
    text_free(&call);
}

void write_end(struct writer *writer, struct new_line line, const struct region *region)
{
    char *call =
        xasprintf("call %s_end_region(%d,'%s',%d)", family(region->own_probes), region->nameless_end ? -1 : region->id,
                  region->nameless_end ? "" : region->name, region->line_stop);
    write_statement(writer, line, call);
    free(call);
}

/* These lines make no code, so they need no markers of their own. */
static void write_declaration(struct writer *writer, struct new_line line, const char *text)
{
    writer->number = writer->source->lines.items[line.at].number;
    write_statement(writer, line, text);
}

static void write_body(struct writer *writer, struct new_line line, const char *prefix, const char *const *lines)
{
    char *header = xasprintf("pure subroutine %s_%s", prefix, *lines);
    write_declaration(writer, line, header);
    free(header);
    while (*++lines != NULL)
        write_declaration(writer, line, *lines);
    write_declaration(writer, line, "end subroutine");
}

void write_interface(struct writer *writer, struct new_line line, unsigned declared)
{
    static const char *const start[] = {"start_region(id,name,kind,file,fid,line)",
                                        "integer, intent(in) :: id, kind, fid, line",
                                        "character(len=*), intent(in) :: name, file", NULL};
    static const char *const end[] = {"end_region(id,name,line)", "integer, intent(in) :: id, line",
                                      "character(len=*), intent(in) :: name", NULL};
    static const char *const team[][2] = {{"team_fork()"}, {"team_join()"}, {"team_leave()"}};
    write_statement(writer, line, "interface");
    if ((declared & (DECLARE_DALIB | DECLARE_OWN)) != 0) {
        write_body(writer, line, family((declared & DECLARE_OWN) != 0), start);
        write_body(writer, line, family((declared & DECLARE_OWN) != 0), end);
    }
    for (size_t i = 0; i < COUNT_OF(team) && (declared & DECLARE_TEAM) != 0; i++)
        write_body(writer, line, family(true), team[i]);
    write_declaration(writer, line, "end interface");
    writer->number = UINT32_MAX;
}
