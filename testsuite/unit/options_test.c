#include "testsuite/unit/unit.h"

#include "rif/base/memory.h"
#include "rif/base/options.h"
#include "rif/base/text.h"

static const struct option_spec options[] = {
    {'p', "-p", OPTION_FLAG, NULL, NULL},         {'i', "-i", OPTION_FLAG, NULL, NULL},
    {'o', "-o", OPTION_VALUE, "FILE", NULL},      {'d', "-od", OPTION_VALUE, "DIR", NULL},
    {'k', "-prof:", OPTION_JOINED, "KIND", NULL}, {'r', "-rif", OPTION_OPTIONAL, "FILE", NULL},
};
static const struct command_spec command = {.name = "tool", .options = options, .option_count = COUNT_OF(options)};

/* EXPECTED has each option's id, or @ for an operand, and then its value in brackets. */
static void assert_read_as(const char *expected, char *const *words)
{
    struct text seen = {0};
    struct option_parser parser = options_start(&command, words);
    for (int id = options_next(&parser); id != OPTIONS_END; id = options_next(&parser)) {
        text_add_char(&seen, id == OPTIONS_OPERAND ? '@' : (char)id);
        if (parser.value != NULL)
            text_printf(&seen, "[%s]", parser.value);
    }
    assert_string_equal(text_string(&seen), expected);
    text_free(&seen);
}

TEST(values_come_joined_or_apart)
{
    assert_read_as("o[a]o[b]o[-p]d[c]", (char *[]){"-o", "a", "-ob", "-o", "-p", "-od=c", NULL});
}

TEST(the_longest_name_wins)
{
    assert_read_as("d[x]o[dx]k[SUB]", (char *[]){"-od", "x", "-odx", "-prof:SUB", NULL});
}

TEST(an_optional_value_is_never_the_next_word)
{
    assert_read_as("r@[a]r[b]", (char *[]){"-rif", "a", "-rif=b", NULL});
}

TEST(letters_may_share_a_dash)
{
    assert_read_as("pipo[a]", (char *[]){"-pi", "-po", "a", NULL});
}

TEST(two_dashes_end_the_options)
{
    assert_read_as("@[-]p@[-p]@[--]", (char *[]){"-", "-p", "--", "-p", "--", NULL});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_come_joined_or_apart),
        cmocka_unit_test(the_longest_name_wins),
        cmocka_unit_test(an_optional_value_is_never_the_next_word),
        cmocka_unit_test(letters_may_share_a_dash),
        cmocka_unit_test(two_dashes_end_the_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
