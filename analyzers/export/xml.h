/* A sheet as XML: an element for each of its runs, for each row, and for the total. */
#ifndef PAT_EXPORT_XML_H
#define PAT_EXPORT_XML_H

#include "analyzers/export/format.h"

bool export_xml(const struct export_job *job);

#endif
