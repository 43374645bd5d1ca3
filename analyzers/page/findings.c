#include "analyzers/page/findings.h"

#include "analyzers/page/sections.h"

void put_finding(struct section *section, struct page_finding finding)
{
    open_record(section, NULL);
    put_text(section, "text", finding.text);
    put_text(section, "advice", finding.advice);
    put_number(section, "seconds", finding.seconds);
    open_record(section, "link");
    put_text(section, "view", finding.link.view);
    put_text(section, "nodes", finding.link.nodes);
    put_text(section, "routine", finding.link.routine);
    put_text(section, "path", finding.link.path);
    close_record(section);
    close_record(section);
}

bool fill_findings(struct section *section, const struct page *page)
{
    (void)page;
    open_list(section, "findings");
    close_list(section);
    return true;
}
