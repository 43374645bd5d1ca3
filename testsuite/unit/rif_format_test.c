#include "testsuite/unit/unit.h"

#include "rif/format.h"

#include <stdio.h>
#include <string.h>

#define FILES "#Files: 2\nFile: 0 my code/a.f90\nFile: 1 part.inc\n"
#define FIRST "Region: 1, file=0, lines=3:9, SOLVE 0\n"
#define SECOND "Region: 7, file=1, lines=10:20, phase 2, again 1\n"
#define SAMPLE FILES "#Regions: 2\n" FIRST SECOND "#Included: 1 by 0\n"

static char message[1024];

/* Parse, keeping what is reported in MESSAGE. */
static bool parse(const char *bytes, size_t length, struct rif_table *table)
{
    FILE *terminal = stderr;
    message[0] = '\0';
    stderr = fmemopen(message, sizeof message, "w");
    bool done = rif_parse("RIF", bytes, length, table);
    fclose(stderr);
    stderr = terminal;
    return done;
}

static void assert_reads_as(const char *text, const char *expected)
{
    struct rif_table table = {0};
    struct text printed = {0};
    assert_true(parse(text, strlen(text), &table));
    rif_print(&table, &printed);
    assert_string_equal(printed.bytes, expected);
    text_free(&printed);
    rif_table_free(&table);
}

TEST(regions_are_found_by_id)
{
    struct rif_table table = {0};
    assert_true(parse(SAMPLE, strlen(SAMPLE), &table));
    const struct rif_region *region = rif_table_region(&table, 7);
    assert_string_equal(region->name, "phase 2, again");
    assert_string_equal(region->file, "part.inc");
    assert_true(region->kind == 1 && region->line_start == 10 && region->line_stop == 20);
    assert_null(rif_table_region(&table, 2));
    rif_table_free(&table);
}

TEST(files_as_people_save_them_read_alike)
{
    assert_reads_as(SAMPLE, SAMPLE);
    assert_reads_as("\xef\xbb\xbf#Files: 2\r\nFile: 0 my code/a.f90 \r\n\r\nfile:\t1\tpart.inc\r\n#REGIONS:2\r\n"
                    "# a remark\r\n" SECOND "  Region: 1 ,file=0,  lines=3:9,SOLVE \t 0\r\n#Included: 1 by 0",
                    SAMPLE);
    assert_reads_as("#Version: 1\n" SAMPLE, SAMPLE);
    assert_reads_as("", "#Files: 0\n#Regions: 0\n");
}

TEST(damage_is_located_and_explained)
{
    static const struct {
        const char *text, *place, *cause;
    } cases[] = {
        {"program main\n", "RIF:1:", "not a region information file"},
        {"#Files: many\n", "RIF:1:", "expected a count"},
        {"#Files: 1\nFile: 0\n", "RIF:2:", "File: ID NAME"},
        {"#Files: 1\nFile: 1 a.f\n", "RIF:2:", "not numbered"},
        {"#Files: 1\n#Regions: 0\n", "RIF:1:", "the count is 1, but the list has 0"},
        {FILES, "RIF:3:", "ends before"},
        {FILES FILES, "RIF:4:", "twice"},
        {FILES FIRST, "RIF:4:", "#Regions"},
        {FILES "#Regions: 2\n" FIRST, "RIF:4:", "the count is 2, but the list has 1"},
        {FILES "#Regions: 3\n" SECOND FIRST SECOND, "RIF:7:", "same id"},
        {FILES "#Regions: 1\nRegion: 1, file=2, lines=3:9, A 0\n", "RIF:5:", "not listed"},
        {FILES "#Regions: 1\nRegion: 1, file=0, lines=3:9, A\n", "RIF:5:", "NAME KIND"},
        {FILES "#Regions: 1\nRegion: 2147483648, file=0, lines=3:9, A 0\n", "RIF:5:", "Region: ID"},
        {FILES "#Regions: 0\n#Included: 2 by 0\n", "RIF:5:", "must be listed"},
        {SAMPLE "#Version: 2\n", "RIF:8:", "newer PAT"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct rif_table table = {0};
        assert_false(parse(cases[i].text, strlen(cases[i].text), &table));
        if (!starts_with(message, cases[i].place) || !strstr(message, cases[i].cause) || !strstr(message, "remove"))
            fail_msg("case %zu gave: %s", i, message);
        rif_table_free(&table);
    }
}

TEST(any_changed_byte_is_refused_or_read_consistently)
{
    const char replacements[] = "\0\n\r #,:09-x\xff";
    for (size_t at = 0; at < strlen(SAMPLE); at++) {
        for (size_t i = 0; i < sizeof replacements - 1; i++) {
            char text[] = SAMPLE;
            text[at] = replacements[i];
            struct rif_table table = {0};
            struct text printed = {0};
            if (parse(text, sizeof text - 1, &table)) {
                rif_print(&table, &printed);
                assert_reads_as(printed.bytes, printed.bytes);
            } else {
                assert_true(starts_with(message, "RIF:"));
            }
            text_free(&printed);
            rif_table_free(&table);
        }
    }
}

TEST(a_file_cut_anywhere_in_its_lists_is_refused)
{
    for (size_t length = 1; length < strlen(FILES "#Regions: 2\n" FIRST "Region: 7, file=1, lines=10:20, p");
         length++) {
        struct rif_table table = {0};
        assert_false(parse(SAMPLE, length, &table));
        rif_table_free(&table);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regions_are_found_by_id),
        cmocka_unit_test(files_as_people_save_them_read_alike),
        cmocka_unit_test(damage_is_located_and_explained),
        cmocka_unit_test(any_changed_byte_is_refused_or_read_consistently),
        cmocka_unit_test(a_file_cut_anywhere_in_its_lists_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
