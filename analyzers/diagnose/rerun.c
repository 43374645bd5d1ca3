/* A result may be anyone's, so each recorded command is split into its words, and those are quoted anew. */
#include "analyzers/diagnose/rerun.h"

#include "libpat-c/store/counts.h"
#include "libpat-c/store/spool_format.h"
#include "libpat-c/store/start_facts.h"
#include "rif/base/path.h"
#include "rif/base/text.h"

#include <string.h>
#include <unistd.h>

#define OF_A_VARIABLE "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

typedef ARRAY(char *) word_list;

static void split(word_list *words, const char *command)
{
    for (const char *at = command ?: ""; *(at += strspn(at, " ")) != '\0';) {
        struct text word = {0};
        for (bool is_quoted = false; *at != '\0' && (is_quoted || *at != ' '); at++) {
            if (*at == '\'')
                is_quoted = !is_quoted;
            else
                text_add_char(&word, *at == '\\' && !is_quoted && at[1] != '\0' ? *++at : *at);
        }
        ARRAY_PUSH(*words, text_take(&word));
    }
}

static void free_words(word_list *words)
{
    ARRAY_FOR(word, *words)
        free(*word);
    ARRAY_FREE(*words);
}

static void add_raw(struct text *text, const char *raw)
{
    text_printf(text, "%s%s", text->length > 0 ? " " : "", raw);
}

static void add_word(struct text *text, const char *word)
{
    char *quoted = shell_word(word);
    add_raw(text, quoted);
    free(quoted);
}

/* The length of NAME= if WORD sets a variable; else 0. */
static size_t setting_start(const char *word)
{
    size_t name = strspn(word, OF_A_VARIABLE);
    return name > 0 && word[name] == '=' ? name + 1 : 0;
}

static bool sets(const word_list *settings, const char *setting)
{
    ARRAY_FOR(other, *settings) {
        if (strncmp(*other, setting, setting_start(setting)) == 0)
            return true;
    }
    return false;
}

static void offer_setting(word_list *settings, const char *setting)
{
    if (setting_start(setting) > 0 && !sets(settings, setting))
        ARRAY_PUSH(*settings, xstrdup(setting));
}

static void add_settings(struct text *text, const struct run *run, uint32_t threads, const char *wanted)
{
    word_list settings = {0};
    split(&settings, wanted);
    FOR_FACTS_NAMED(fact, run, SPOOL_FACT_ENVIRONMENT)
        offer_setting(&settings, fact->value);
    char *team = xasprintf("OMP_NUM_THREADS=%u", threads);
    if (threads > 1)
        offer_setting(&settings, team);
    free(team);
    for (size_t i = settings.count; i-- > 0;) {
        size_t start = setting_start(settings.items[i]);
        char *value = settings.items[i][start] != '\0' ? shell_word(settings.items[i] + start) : xstrdup("");
        text_printf(text, "%s%.*s%s", text->length > 0 ? " " : "", (int)start, settings.items[i], value);
        free(value);
    }
    free_words(&settings);
}

static void add_words(struct text *text, const word_list *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_word(text, words->items[i]);
}

static bool ends_with_words(const word_list *words, const word_list *end)
{
    for (size_t i = 1; i <= end->count; i++) {
        if (i >= words->count || strcmp(words->items[words->count - i], end->items[end->count - i]) != 0)
            return false;
    }
    return true;
}

/* The position of the first of COUNT words that is this command, or COUNT. */
static size_t find_command(const word_list *words, size_t count, const char *name)
{
    size_t at = 0;
    while (at < count && strcmp(path_base(words->items[at]), name) != 0)
        at++;
    return at;
}

/* How many words of LAUNCHER stand before pat_run, the PROGRAM, and an env whose settings are recorded anyway. */
static size_t launchers_own(const struct run *run, const word_list *launcher, const word_list *program)
{
    size_t count = find_command(launcher, launcher->count - program->count, "pat_run"), first = count;
    word_list recorded = {0};
    FOR_FACTS_NAMED(fact, run, SPOOL_FACT_ENVIRONMENT)
        offer_setting(&recorded, fact->value);
    while (first > 1 && setting_start(launcher->items[first - 1]) > 0 && sets(&recorded, launcher->items[first - 1]))
        first--;
    free_words(&recorded);
    return first > 1 && strcmp(launcher->items[first - 1], "env") == 0 ? first - 1 : count;
}

static void add_folder(struct text *text, const char *folder)
{
    char *here = getcwd(NULL, 0);
    if (*folder != '\0' && (here == NULL || strcmp(here, folder) != 0)) {
        add_raw(text, "cd");
        add_word(text, folder);
        add_raw(text, "&&");
    }
    free(here);
}

/* Add what comes before the settings. They go through env, since not every launcher passes its own on. False if the
 * launcher started a script or several programs, so that only its whole command repeats the run. */
static bool add_launcher(struct text *text, const struct model *model, const word_list *launcher,
                         const word_list *program)
{
    uint32_t size = model->run.processes.items[0].world_size;
    size_t ranks = size > model->nodes.count ? size : model->nodes.count;
    if (launcher->count > 1) {
        if (!ends_with_words(launcher, program) || find_command(launcher, launcher->count, ":") < launcher->count)
            return false;
        add_words(text, launcher, launchers_own(&model->run, launcher, program));
        add_raw(text, "env");
    } else if (launcher->count == 1 || ranks > 1) {
        add_word(text, launcher->count == 1 ? launcher->items[0] : "mpiexec");
        text_printf(text, " -n %zu env", ranks);
    }
    return true;
}

static void add_input(struct text *text, const struct run *run)
{
    const char *input = run_fact_value(run, FACT_INPUT), *folder = run->processes.items[0].folder;
    if (input == NULL)
        return;
    add_raw(text, "<");
    add_word(text, starts_with(input, folder) && input[strlen(folder)] == '/' ? input + strlen(folder) + 1 : input);
}

char *rerun_command(const struct model *model, uint32_t threads, const char *settings)
{
    const struct run *run = &model->run;
    word_list launcher = {0}, pat_run = {0}, program = {0};
    split(&launcher, run_fact_value(run, FACT_LAUNCHER));
    split(&pat_run, run_fact_value(run, FACT_WHOLE_RUN) != NULL ? "pat_run" : run_fact_value(run, FACT_PAT_RUN));
    split(&program, run->processes.items[0].command);
    if (program.count == 0)
        ARRAY_PUSH(program, xstrdup(run->processes.items[0].program));
    struct text text = {0};
    add_folder(&text, run->processes.items[0].folder);
    const word_list *last = add_launcher(&text, model, &launcher, &program) ? &program : &launcher;
    add_settings(&text, run, threads, settings);
    if (last == &program || find_command(last, last->count, "pat_run") == last->count)
        add_words(&text, &pat_run, pat_run.count);
    add_words(&text, last, last->count);
    add_input(&text, run);
    free_words(&launcher);
    free_words(&pat_run);
    free_words(&program);
    return text_take(&text);
}

bool rerun_is_whole(const struct model *model)
{
    char *command = rerun_command(model, 1, "");
    bool is_whole = strstr(command, LEFT_OUT) == NULL && strstr(command, "PAT_RT_COMMAND=0") == NULL;
    free(command);
    return is_whole;
}
