/* What xtool, ctool and etool do without -p. */
#ifndef PAT_CMD_CLASSIC_PAGE_H
#define PAT_CMD_CLASSIC_PAGE_H

#include "analyzers/cmd/classic.h"
#include "analyzers/model/ranks.h"
#include "analyzers/page/page.h"

/* Write PAGE, whose scope becomes that of RANKS; print its path, and open it if there is a display. False: an error was
 * reported. */
bool classic_page(const struct classic_arguments *arguments, const struct rank_list *ranks, struct page page);

#endif
