/* The commands of `xtool -p -i`. */
#ifndef PAT_CMD_XTOOL_PROMPT_H
#define PAT_CMD_XTOOL_PROMPT_H

#include "analyzers/model/model.h"

#define XTOOL_COMMANDS                                                                                                 \
    "  top [N]        the N routines with the most time, for each node\n"                                              \
    "  node N         show only node N; -1 brings back all nodes\n"                                                    \
    "  output [FILE]  print to FILE; without a name, to the terminal again\n"                                          \
    "  help           this list\n"                                                                                     \
    "  quit           leave xtool\n"                                                                                   \
    "  NAME           one routine, such as solve or GRID::INIT: its figures by\n"                                      \
    "                 node and thread, its callers, callees and call paths\n"

/* Obey commands until `quit` or the end of the input. TOP is the length of tables until `top` sets another. False if
 * an output file could not be written; that has been reported. */
bool xtool_prompt(const struct model *model, size_t top);

#endif
