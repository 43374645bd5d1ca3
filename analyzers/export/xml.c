#include "analyzers/export/xml.h"

#include "analyzers/text/print.h"

#include <libxml/xmlwriter.h>

/* A failed write shows in the stream, so the writer can fail only for want of memory. */
static int write_bytes(void *out, const char *bytes, int length)
{
    fwrite(bytes, 1, (size_t)length, out);
    return length;
}

static void check(int outcome)
{
    if (outcome < 0)
        die("out of memory");
}

static void write_attribute(xmlTextWriter *writer, const char *name, const char *raw)
{
    char *text = printable(raw);
    check(xmlTextWriterWriteAttribute(writer, BAD_CAST name, BAD_CAST text));
    free(text);
}

static void write_run(xmlTextWriter *writer, const struct model *model, const struct model_part *part)
{
    struct part_facts facts = model_part_facts(model, part);
    check(xmlTextWriterStartElement(writer, BAD_CAST "run"));
    write_attribute(writer, "file", part->path);
    write_attribute(writer, "program", facts.first->program);
    write_attribute(writer, "command", facts.first->command);
    check(xmlTextWriterWriteFormatAttribute(writer, BAD_CAST "ranks", "%zu", facts.ranks));
    check(xmlTextWriterWriteFormatAttribute(writer, BAD_CAST "threads", "%zu", facts.threads));
    check(xmlTextWriterWriteFormatAttribute(writer, BAD_CAST "wall_time", "%.9f", facts.elapsed));
    write_attribute(writer, "complete", facts.is_complete ? "true" : "false");
    check(xmlTextWriterEndElement(writer));
}

/* A title such as time% cannot be an element's name, so it is an attribute. */
static void write_cell(xmlTextWriter *writer, const struct sheet_column *column, const struct text *cell)
{
    char *text = printable(text_string(cell));
    check(xmlTextWriterStartElement(writer, BAD_CAST(column->is_key ? "key" : "datum")));
    write_attribute(writer, "name", column->title);
    check(xmlTextWriterWriteString(writer, BAD_CAST text));
    check(xmlTextWriterEndElement(writer));
    free(text);
}

static void write_row(xmlTextWriter *writer, const struct sheet *sheet, const struct sheet_row *row, bool is_total)
{
    check(xmlTextWriterStartElement(writer, BAD_CAST(is_total ? "total" : "row")));
    if (row->is_estimated)
        write_attribute(writer, "estimated", "true");
    for (size_t i = 0; i < sheet->columns.count; i++) {
        if (!is_total || !sheet->columns.items[i].is_key)
            write_cell(writer, &sheet->columns.items[i], &row->cells[i]);
    }
    check(xmlTextWriterEndElement(writer));
}

bool export_xml(const struct export_job *job)
{
    const struct sheet *sheet = job->sheet;
    xmlTextWriter *writer = xmlNewTextWriter(xmlOutputBufferCreateIO(write_bytes, NULL, job->out, NULL));
    check(xmlTextWriterSetIndent(writer, 1));
    check(xmlTextWriterStartDocument(writer, NULL, "UTF-8", NULL));
    check(xmlTextWriterStartElement(writer, BAD_CAST "report"));
    ARRAY_FOR(model, sheet->models) {
        ARRAY_FOR(part, (*model)->parts)
            write_run(writer, *model, part);
    }
    struct sheet_row row = {0};
    for (size_t number = 0; number < sheet->row_count + sheet->has_total; number++) {
        if (sheet_read(sheet, number, &row))
            write_row(writer, sheet, &row, number == sheet->row_count);
    }
    sheet_row_free(&row);
    check(xmlTextWriterEndDocument(writer));
    xmlFreeTextWriter(writer);
    return true;
}
