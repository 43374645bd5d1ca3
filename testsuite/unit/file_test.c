#include "testsuite/unit/unit.h"

#include "rif/base/file.h"
#include "rif/base/memory.h"
#include "rif/base/path.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_holds(const char *path, const char *bytes, size_t length)
{
    struct text contents = {0};
    assert_true(file_read(path, length, &contents));
    assert_int_equal(contents.length, length);
    assert_memory_equal(contents.bytes, bytes, length);
    text_free(&contents);
}

static void assert_unreadable(const char *path, int cause)
{
    struct text contents = {0};
    assert_false(file_read(path, 3, &contents));
    assert_int_equal(errno, cause);
    text_free(&contents);
}

static void assert_made(char *made, const char *expected)
{
    assert_string_equal(made, expected);
    free(made);
}

TEST(a_file_is_replaced_whole)
{
    assert_true(file_replace("data", "a longer text", 13));
    assert_true(file_replace("data", "a\0b", 3));
    assert_holds("data", "a\0b", 3);
}

TEST(reading_names_the_cause)
{
    assert_true(file_replace("four", "1234", 4));
    assert_unreadable("four", EFBIG);
    assert_unreadable("/dev/zero", EFBIG);
    assert_unreadable(".", EISDIR);
    assert_unreadable("missing", ENOENT);
}

TEST(a_failed_write_keeps_the_old_file_and_leaves_no_other)
{
    assert_true(file_replace("kept", "old", 3));
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max});
    bool done = file_replace("kept", "too long", 8);
    int cause = errno;
    setrlimit(RLIMIT_FSIZE, &limit);

    assert_false(done);
    assert_int_equal(cause, EFBIG);
    assert_holds("kept", "old", 3);
    glob_t found;
    assert_int_equal(glob(".??*", 0, NULL, &found), GLOB_NOMATCH);
}

TEST(paths_split_at_the_last_slash)
{
    assert_string_equal(path_base("a/b/c.f"), "c.f");
    assert_string_equal(path_base("c.f"), "c.f");
    assert_made(path_folder("a/b/c.f"), "a/b");
    assert_made(path_folder("c.f"), ".");
    assert_made(path_folder("/c.f"), "/");
}

TEST(every_spelling_of_a_path_gives_the_same)
{
    assert_int_equal(mkdir("src", 0777) | mkdir("src2", 0777) | symlink("src", "link"), 0);
    assert_true(file_replace("src/a.f", "", 0));
    char *here = realpath(".", NULL), *beside = realpath("src2", NULL), *absolute = realpath("src/a.f", NULL);
    const char *spellings[] = {"src/a.f", "./src//a.f", "src2/../src/a.f", "link/a.f", absolute};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        assert_made(path_seen_from(here, spellings[i]), "src/a.f");
        assert_made(path_seen_from(beside, spellings[i]), "../src/a.f");
        assert_made(path_seen_from("/", spellings[i]), absolute);
    }
    assert_made(path_seen_from(here, "link/no/such.f"), "src/no/such.f");
    assert_made(path_seen_from(here, "/no/such.f"), "/no/such.f");
    free(here);
    free(beside);
    free(absolute);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_replaced_whole),
        cmocka_unit_test(reading_names_the_cause),
        cmocka_unit_test(a_failed_write_keeps_the_old_file_and_leaves_no_other),
        cmocka_unit_test(paths_split_at_the_last_slash),
        cmocka_unit_test(every_spelling_of_a_path_gives_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
