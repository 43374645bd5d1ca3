/* The commands of `xtool -p -i`. */
#ifndef PAT_CMD_XTOOL_PROMPT_H
#define PAT_CMD_XTOOL_PROMPT_H

#include "analyzers/model/source_text.h"
#include "analyzers/text/node_tables.h"

#define XTOOL_COMMANDS                                                                                                 \
    "  top [N]        the N routines with the most time, for each node\n"                                              \
    "  node N         show only node N; -1 shows each node\n"                                                          \
    "  output [FILE]  print to FILE; without a name, to the terminal again\n"                                          \
    "  help           this list\n"                                                                                     \
    "  quit           leave xtool\n"                                                                                   \
    "  NAME           one routine, such as solve or GRID::INIT: its figures by\n"                                      \
    "                 node and thread, its source lines with their samples, its\n"                                     \
    "                 callers, callees and call paths\n"

struct xtool_settings {
    size_t top;
    struct node_choice choice;
    struct source_path sources;
};

/* Set CHOICE from a node's number, or -1. False: an error was reported. */
bool xtool_choose_node(const struct model *model, const char *word, struct node_choice *choice);

/* Obey commands until `quit` or the end of the input, beginning with SETTINGS. False if an output file could not be
 * written; that has been reported. */
bool xtool_prompt(const struct model *model, const struct xtool_settings *settings);

#endif
