#include "testsuite/unit/unit.h"

#include "rif/base/file.h"
#include "rif/format.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#define REGION(name, file, line)                                                                                       \
    {                                                                                                                  \
        name, file, 0, line, (line) + 1, 0, 0                                                                          \
    }

/* Number the regions of a source, and compare their ids with a list such as "1 2 ". */
#define ASSERT_IDS(expected, source, ...)                                                                              \
    do {                                                                                                               \
        struct rif_region listed[] = {__VA_ARGS__};                                                                    \
        assert_ids(expected, source, listed, COUNT_OF(listed));                                                        \
    } while (0)

static void assert_ids(const char *expected, const char *source, struct rif_region *regions, size_t count)
{
    assert_true(rif_assign("RIF", source, regions, count));
    struct text ids = {0};
    for (size_t i = 0; i < count; i++)
        text_printf(&ids, "%d ", regions[i].id);
    assert_string_equal(text_string(&ids), expected);
    text_free(&ids);
}

static size_t count_regions(void)
{
    struct rif_table table = {0};
    assert_true(rif_read("RIF", &table));
    size_t count = table.regions.count;
    rif_table_free(&table);
    return count;
}

static int start_afresh(__attribute__((unused)) void **state)
{
    unlink("RIF");
    return 0;
}

TEST(regions_keep_their_ids_when_they_move)
{
    ASSERT_IDS("1 2 3 ", "a.f", REGION("A", "a.f", 1), REGION("B", "a.f", 5), REGION("C", "a.f", 9));
    ASSERT_IDS("4 ", "b.f", REGION("A", "b.f", 1));
    ASSERT_IDS("3 5 1 ", "a.f", REGION("C", "a.f", 1), REGION("NEW", "a.f", 5), REGION("A", "a.f", 9));
    ASSERT_IDS("4 ", "b.f", REGION("A", "b.f", 1));
    assert_int_equal(count_regions(), 4);
}

TEST(a_region_that_only_grew_is_updated)
{
    ASSERT_IDS("1 ", "a.f", REGION("A", "a.f", 1));
    ASSERT_IDS("1 ", "a.f", {.name = "A", .file = "a.f", .line_start = 1, .line_stop = 50});
    struct rif_table table = {0};
    assert_true(rif_read("RIF", &table));
    assert_int_equal(rif_table_region(&table, 1)->line_stop, 50);
    rif_table_free(&table);
}

TEST(namesakes_are_told_apart_by_line_and_then_by_order)
{
    ASSERT_IDS("1 2 ", "a.f", REGION("INIT", "a.f", 10), REGION("INIT", "a.f", 20));
    ASSERT_IDS("1 2 ", "a.f", REGION("INIT", "a.f", 12), REGION("INIT", "a.f", 22));
    ASSERT_IDS("3 1 2 ", "a.f", REGION("INIT", "a.f", 2), REGION("INIT", "a.f", 12), REGION("INIT", "a.f", 22));
    ASSERT_IDS("2 ", "a.f", REGION("INIT", "a.f", 22));
}

TEST(an_included_file_has_regions_for_each_source)
{
    ASSERT_IDS("1 ", "a.f", REGION("SINGLE", "body.inc", 1));
    ASSERT_IDS("2 ", "b.f", REGION("DOUBLE", "body.inc", 1));
    ASSERT_IDS("1 ", "a.f", REGION("SINGLE", "body.inc", 1));
    assert_ids("", "a.f", NULL, 0);
    assert_int_equal(count_regions(), 1);
    ASSERT_IDS("2 ", "b.f", REGION("DOUBLE", "body.inc", 1));
}

TEST(the_highest_id_stays_retired_where_files_have_attributes)
{
    ASSERT_IDS("1 2 ", "a.f", REGION("A", "a.f", 1), REGION("GONE", "a.f", 5));
    bool has_attributes = setxattr("RIF", "user.trial", "", 0, 0) == 0;
    ASSERT_IDS("1 ", "a.f", REGION("A", "a.f", 1));
    ASSERT_IDS("1 ", "a.f", REGION("A", "a.f", 2));
    ASSERT_IDS(has_attributes ? "3 " : "2 ", "b.f", REGION("B", "b.f", 1));
}

TEST(a_link_and_the_permissions_survive)
{
    assert_int_equal(symlink("shared.rif", "RIF"), 0);
    ASSERT_IDS("1 ", "a.f", REGION("A", "a.f", 1));
    assert_int_equal(chmod("shared.rif", 0660), 0);
    ASSERT_IDS("2 ", "b.f", REGION("B", "b.f", 1));
    struct stat status;
    assert_true(lstat("RIF", &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat("shared.rif", &status) == 0 && (status.st_mode & ACCESSPERMS) == 0660);
}

TEST(a_refused_name_creates_no_file)
{
    assert_false(rif_assign("RIF", "two\nlines.f", NULL, 0));
    assert_false(rif_assign("RIF", "a.f", &(struct rif_region)REGION("", "a.f", 1), 1));
    assert_int_equal(access("RIF", F_OK), -1);
}

TEST(ids_never_wrap_around)
{
    const char full[] = "#Files: 1\nFile: 0 a.f\n#Regions: 1\nRegion: 2147483647, file=0, lines=1:2, A 0\n";
    assert_true(file_replace("RIF", full, strlen(full)));
    assert_false(rif_assign("RIF", "b.f", &(struct rif_region)REGION("B", "b.f", 1), 1));
    ASSERT_IDS("2147483647 ", "a.f", REGION("A", "a.f", 1));
}

static bool assign_sources(int process, int count)
{
    for (int i = 0; i < count; i++) {
        char source[32];
        snprintf(source, sizeof source, "%d_%d.f", process, i);
        if (!rif_assign("RIF", source, &(struct rif_region)REGION("A", source, 1), 1))
            return false;
    }
    return true;
}

TEST(processes_at_once_lose_nothing)
{
    const int processes = 8, sources = 25;
    for (int process = 0; process < processes; process++)
        if (fork() == 0)
            _exit(!assign_sources(process, sources));
    for (int status = 0; wait(&status) > 0;)
        assert_int_equal(status, 0);
    assert_int_equal(count_regions(), processes * sources);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(regions_keep_their_ids_when_they_move, start_afresh),
        cmocka_unit_test_setup(a_region_that_only_grew_is_updated, start_afresh),
        cmocka_unit_test_setup(namesakes_are_told_apart_by_line_and_then_by_order, start_afresh),
        cmocka_unit_test_setup(an_included_file_has_regions_for_each_source, start_afresh),
        cmocka_unit_test_setup(the_highest_id_stays_retired_where_files_have_attributes, start_afresh),
        cmocka_unit_test_setup(a_link_and_the_permissions_survive, start_afresh),
        cmocka_unit_test_setup(a_refused_name_creates_no_file, start_afresh),
        cmocka_unit_test_setup(ids_never_wrap_around, start_afresh),
        cmocka_unit_test_setup(processes_at_once_lose_nothing, start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
