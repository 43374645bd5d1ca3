#include "analyzers/page/page.h"

#include "analyzers/export/escape.h"
#include "analyzers/page/assets.h"
#include "analyzers/page/sections.h"
#include "rif/base/path.h"
#include "rif/base/text.h"

#include <string.h>

/* Nothing but what the file itself holds may be loaded. */
#define POLICY                                                                                                         \
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:; "                 \
    "base-uri 'none'; form-action 'none'"

static const struct {
    const char *name;
    section_filler *fill;
} sections[] = {
    {"run", fill_run},           {"findings", fill_findings},
    {"timeline", fill_timeline}, {"routines", fill_routines},
    {"across", fill_across},     {"tree", fill_tree},
    {"lines", fill_lines},       {"addresses", fill_addresses},
    {"sources", fill_sources},   {"machine_code", fill_machine_code},
    {"activity", fill_activity}, {"library", fill_library},
    {"pairs", fill_pairs},       {"comparison", fill_comparison},
    {"counters", fill_counters},
};

static void write_head(FILE *out, const struct page *page)
{
    struct text title = {0};
    add_xml_text(&title, path_base(page->model->run.processes.items[0].program));
    fprintf(out,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY "\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<link rel=\"icon\" href=\"data:,\">\n<title>%s - PAT</title>\n",
            text_string(&title));
    text_free(&title);
    for (const struct asset *asset = page_assets; asset->name != NULL; asset++) {
        if (ends_with(asset->name, ".css"))
            fprintf(out, "<style>\n%s</style>\n", (const char *)asset->text);
    }
}

/* The scripts stay modules, each with its own names: "pat/state.js" leads to a URL that holds the text of state.js. */
static void write_modules(FILE *out)
{
    const char *separator = "";
    fputs("<script type=\"importmap\">{\"imports\": {", out);
    for (const struct asset *asset = page_assets; asset->name != NULL; asset++) {
        if (!ends_with(asset->name, ".js"))
            continue;
        char *text = xasprintf("%s//# sourceURL=%s\n", (const char *)asset->text, asset->name);
        fprintf(out, "%s\n\"pat/%s\": \"data:text/javascript;charset=utf-8;base64,", separator, asset->name);
        write_base64(out, text, strlen(text));
        fputc('"', out);
        free(text);
        separator = ",";
    }
    fputs("}}</script>\n", out);
}

static void write_start(FILE *out)
{
    fputs("<script type=\"module\">\n", out);
    for (const struct asset *asset = page_assets; asset->name != NULL; asset++) {
        if (starts_with(asset->name, "view_") && ends_with(asset->name, ".js"))
            fprintf(out, "import \"pat/%s\";\n", asset->name);
    }
    fputs("import \"pat/main.js\";\n</script>\n", out);
}

bool page_write(FILE *out, const struct page *page)
{
    write_head(out, page);
    write_modules(out);
    fputs("<body>\n<p id=\"loading\">This page needs JavaScript, and a browser of 2023 or later.</p>\n", out);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        struct section section = {0};
        if (!sections[i].fill(&section, page)) {
            section_free(&section);
            return false;
        }
        section_finish(&section, sections[i].name, out);
    }
    write_start(out);
    fputs("</body>\n</html>\n", out);
    return true;
}
