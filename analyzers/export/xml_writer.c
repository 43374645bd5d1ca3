#include "analyzers/export/xml_writer.h"

#include "analyzers/text/print.h"
#include "rif/base/shortage.h"

#include <stdlib.h>

/* A failed write shows in the stream, so the writer can fail only for want of memory. */
static int write_bytes(void *out, const char *bytes, int length)
{
    fwrite(bytes, 1, (size_t)length, out);
    return length;
}

static void check(int outcome)
{
    if (outcome < 0)
        die_of_memory();
}

xmlTextWriter *xml_start(FILE *out, const char *root)
{
    xmlTextWriter *writer = xmlNewTextWriter(xmlOutputBufferCreateIO(write_bytes, NULL, out, NULL));
    check(xmlTextWriterSetIndent(writer, 1));
    check(xmlTextWriterStartDocument(writer, NULL, "UTF-8", NULL));
    xml_open(writer, root);
    return writer;
}

void xml_finish(xmlTextWriter *writer)
{
    check(xmlTextWriterFullEndElement(writer));
    check(xmlTextWriterEndDocument(writer));
    xmlFreeTextWriter(writer);
}

void xml_open(xmlTextWriter *writer, const char *element)
{
    check(xmlTextWriterStartElement(writer, BAD_CAST element));
}

void xml_close(xmlTextWriter *writer)
{
    check(xmlTextWriterEndElement(writer));
}

void xml_attribute(xmlTextWriter *writer, const char *name, const char *raw)
{
    char *text = printable(raw);
    check(xmlTextWriterWriteAttribute(writer, BAD_CAST name, BAD_CAST text));
    free(text);
}

void xml_text(xmlTextWriter *writer, const char *raw)
{
    char *text = printable(raw);
    check(xmlTextWriterWriteString(writer, BAD_CAST text));
    free(text);
}

void xml_integer(xmlTextWriter *writer, const char *name, long long number)
{
    check(xmlTextWriterWriteFormatAttribute(writer, BAD_CAST name, "%lld", number));
}
