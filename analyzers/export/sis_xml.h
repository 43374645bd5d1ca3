/* The XML form of SISPROFILING's logs. */
#ifndef PAT_EXPORT_SIS_XML_H
#define PAT_EXPORT_SIS_XML_H

#include "analyzers/export/sis_table.h"

#include <stdio.h>

/* Write one document with the threads of SCOPE. False: an error was reported. The caller looks for errors of OUT. */
bool sis_write_xml(FILE *out, struct sis_table *table, struct scope scope);

#endif
