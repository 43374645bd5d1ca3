#include "analyzers/export/sis_xml.h"

#include "analyzers/text/print.h"
#include "config.h"

#ifdef HAVE_LIBXML2

#include <libxml/xmlwriter.h>

struct document {
    xmlTextWriterPtr writer;
    bool has_failed;
};

static void check(struct document *document, int status)
{
    document->has_failed |= status < 0;
}

static void start(struct document *document, const char *element)
{
    check(document, xmlTextWriterStartElement(document->writer, BAD_CAST element));
}

static void end(struct document *document)
{
    check(document, xmlTextWriterEndElement(document->writer));
}

static void add_text(struct document *document, const char *name, const char *raw)
{
    char *text = printable(raw);
    check(document, xmlTextWriterWriteAttribute(document->writer, BAD_CAST name, BAD_CAST text));
    free(text);
}

static void add_number(struct document *document, const char *name, long long number)
{
    check(document, xmlTextWriterWriteFormatAttribute(document->writer, BAD_CAST name, "%lld", number));
}

static bool is_counted(const struct sis_row *row, size_t column)
{
    return column < SIS_UTIME || row->figures[column] != SIS_NOT_COUNTED;
}

static void write_probe(struct document *document, const struct sis_table *table, size_t index)
{
    const struct sis_row *row = &table->rows.items[index];
    const struct run_region *region = &table->run->regions.items[table->regions.items[index]];
    start(document, "probe");
    for (size_t column = 0; column < SIS_FIXED_COLUMNS; column++) {
        if (is_counted(row, column))
            add_text(document, table->headings[column], sis_figure(row, column).text);
    }
    add_text(document, "name", region->name);
    if (*region->file != '\0') {
        add_text(document, "file", region->file);
        add_number(document, "line", region->line_start);
    }
    for (size_t column = SIS_FIXED_COLUMNS; column < table->column_count; column++) {
        if (!is_counted(row, column))
            continue;
        start(document, "counter");
        add_text(document, "name", table->headings[column]);
        add_text(document, "value", sis_figure(row, column).text);
        end(document);
    }
    end(document);
}

static void write_thread(struct document *document, struct sis_table *table, const struct model_thread *thread)
{
    uint32_t process = table->run->threads.items[thread->row].process;
    sis_table_fill(table, thread);
    start(document, "thread");
    add_text(document, "node", table->run->processes.items[process].host);
    add_number(document, "process", table->node_of_process[process]);
    add_number(document, "id", thread->number);
    for (size_t i = 0; i < table->rows.count; i++)
        write_probe(document, table, i);
    end(document);
}

/* A failure is left in the stream, for the caller to report with the file's name. */
static int write_bytes(void *out, const char *bytes, int length)
{
    fwrite(bytes, 1, (size_t)length, out);
    return length;
}

bool sis_write_xml(FILE *out, struct sis_table *table, struct scope scope)
{
    struct document document = {.writer = xmlNewTextWriter(xmlOutputBufferCreateIO(write_bytes, NULL, out, NULL))};
    check(&document, xmlTextWriterSetIndent(document.writer, 1));
    check(&document, xmlTextWriterStartDocument(document.writer, NULL, "UTF-8", NULL));
    start(&document, "sisprofile");
    add_number(&document, "version", 1);
    add_text(&document, "time_unit", "us");
    for (size_t i = 0; i < scope.thread_count; i++)
        write_thread(&document, table, &scope.threads[i]);
    check(&document, xmlTextWriterFullEndElement(document.writer));
    check(&document, xmlTextWriterEndDocument(document.writer));
    xmlFreeTextWriter(document.writer);
    return !document.has_failed || report_error("cannot write XML: out of memory");
}

#else

bool sis_write_xml(FILE *out, struct sis_table *table, struct scope scope)
{
    (void)out, (void)table, (void)scope;
    return report_error("this build of PAT cannot write XML; install libxml2-dev, and build PAT again");
}

#endif
