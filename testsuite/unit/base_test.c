#include "testsuite/unit/unit.h"

#include "rif/base/intern.h"
#include "rif/base/text.h"
#include "rif/kind.h"

#include <limits.h>
#include <string.h>

TEST(array_keeps_its_items_as_it_grows)
{
    ARRAY(int) numbers = {0};
    ARRAY_PUSH(numbers, 1);
    for (int i = 1; i < 1000; i++)
        ARRAY_PUSH(numbers, ARRAY_LAST(numbers) + 1);
    int sum = 0;
    ARRAY_FOR(number, numbers)
        sum += *number;
    assert_int_equal(sum, 500500);
    ARRAY_FREE(numbers);
    ARRAY_FOR(number, numbers)
        fail();
}

TEST(text_prints_any_length)
{
    for (int width = 1; width < 300; width++) {
        struct text text = {0};
        text_add_char(&text, '<');
        text_printf(&text, "%*d", width, 7);
        assert_int_equal(text.length, width + 1);
        assert_string_equal(text.bytes + width, "7");
        text_free(&text);
    }
}

TEST(text_is_cut_and_handed_over)
{
    struct text text = {0};
    assert_string_equal(text_string(&text), "");
    text_add_string(&text, "profile");
    text_truncate(&text, 99);
    text_truncate(&text, 4);
    char *taken = text_take(&text);
    assert_string_equal(taken, "prof");
    assert_int_equal(text.length, 0);
    free(taken);
}

TEST(affixes_longer_than_the_string_do_not_match)
{
    assert_true(starts_with("a.f90", "a.") && ends_with("a.f90", ".f90") && ends_with("", ""));
    assert_false(starts_with("a", "a.") || ends_with("90", ".f90"));
}

TEST(integers_are_whole_and_in_range)
{
    long long value = 0;
    assert_true(parse_integer("-12", -12, 0, &value));
    assert_int_equal(value, -12);
    const char *bad[] = {"", "1x", "1.0", "11", "-1", "0x1"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(parse_integer(bad[i], 0, 10, &value));
    assert_false(parse_integer("99999999999999999999", 0, LLONG_MAX, &value));
}

TEST(keys_are_numbered_in_order_of_arrival)
{
    struct intern table = {0};
    assert_int_equal(intern_find(&table, "", 0), INTERN_NONE);
    for (int round = 0; round < 2; round++)
        for (uint32_t key = 0; key < 5000; key++)
            assert_int_equal(intern_add(&table, &key, sizeof key), key);
    uint32_t known = 4321, unknown = 5000;
    assert_int_equal(intern_find(&table, &known, sizeof known), known);
    assert_int_equal(intern_find(&table, &unknown, sizeof unknown), INTERN_NONE);
    assert_int_equal(intern_find(&table, &known, 2), INTERN_NONE);
    intern_free(&table);
}

TEST(equal_strings_share_one_copy)
{
    struct intern table = {0};
    char name[] = "SOLVE";
    const char *first = intern_string(&table, name);
    name[4] = 'F';
    assert_ptr_not_equal(intern_string(&table, name), first);
    assert_ptr_equal(intern_string(&table, "SOLVE"), first);
    intern_free(&table);
}

TEST(unlisted_kinds_are_user_regions)
{
    assert_string_equal(kind_name(0), "subprogram");
    assert_string_equal(group_name(kind_group(KIND_PARALLEL)), "omp");
    assert_string_equal(kind_name(-1), "user");
    assert_string_equal(kind_name(INT_MAX), "user");
    assert_int_equal(kind_group(INT_MAX), GROUP_USER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(array_keeps_its_items_as_it_grows),
        cmocka_unit_test(text_prints_any_length),
        cmocka_unit_test(text_is_cut_and_handed_over),
        cmocka_unit_test(affixes_longer_than_the_string_do_not_match),
        cmocka_unit_test(integers_are_whole_and_in_range),
        cmocka_unit_test(keys_are_numbered_in_order_of_arrival),
        cmocka_unit_test(equal_strings_share_one_copy),
        cmocka_unit_test(unlisted_kinds_are_user_regions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
