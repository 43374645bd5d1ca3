#include "libpat-c/counters/plan/groups.h"
#include "libpat-c/counters/plan/planning.h"
#include "libpat-c/launch/hwpc/whole.h"
#include "libpat-c/store/publish.h"
#include "rif/base/message.h"
#include "rif/base/options.h"
#include "rif/base/path.h"
#include "rif/base/text.h"

#include <limits.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define USUAL_EVENTS "papi,software"

enum {
    OPTION_EVENTS,
    OPTION_PROCESS,
    OPTION_SECONDS,
    OPTION_OUTPUT,
    OPTION_LIST
};

static const struct option_spec options[] = {
    {OPTION_EVENTS, "-e", OPTION_VALUE, "EVENT,...", "count these events, by PAPI's names; may be repeated"},
    {OPTION_EVENTS, "-g", OPTION_VALUE, "GROUP,...", "count these predefined groups; the default is " USUAL_EVENTS},
    {OPTION_PROCESS, "-p", OPTION_VALUE, "PID", "attach to this process of yours, until it ends or you press Ctrl-C"},
    {OPTION_SECONDS, "-t", OPTION_VALUE, "SECONDS", "with -p, report after this time"},
    {OPTION_OUTPUT, "-o", OPTION_VALUE, "FILE", "also save the figures as a result, for pat_report and pat_db"},
    {OPTION_LIST, "-l", OPTION_FLAG, NULL, "list the groups, and what each can count on this machine"},
};

static const struct manual_section sections[] = {
    {"Counters",
     "The groups are papi, scalar_detail, scalar_stall, vector_detail, vector_stall, cache and software. Events are "
     "counted in user mode, over all threads and children. Where they outnumber the processor's counters they take "
     "turns, and their figures are estimates, marked with ~. For an event that cannot be counted, the report gives the "
     "cause and the remedy instead of a figure."},
    {"MPI", "pat_hwpc mpiexec -n 4 PROGRAM gives one sum, of the ranks on this host and their launcher. "
            "mpiexec -n 4 pat_hwpc PROGRAM gives a report for each rank."},
    {"Environment", "PAT_RT_HWPC chooses the events and groups where neither -e nor -g does."},
    {"Exit status", "The program's own; if a signal ended it, the same signal ends pat_hwpc. 1 if it cannot be "
                    "started, or if it succeeded and the report cannot be written. With -p, 0."},
};

static void list_group_names(void (*offer)(const char *word))
{
    for (size_t i = 0; i < event_group_count; i++)
        offer(event_groups[i].name);
}

static const struct option_values values[] = {{"GROUP,...", list_group_names, true}};

static const struct command_spec command = {
    .name = "pat_hwpc",
    .summary = "count a whole run with the processor's counters",
    .usage = "[options] PROGRAM [ARGUMENT...] | [options] -p PID",
    .description = "Runs any program or script, or follows one that is running, and then prints its times, memory, "
                   "page faults, counters and rates on standard output.",
    .options = options,
    .option_count = COUNT_OF(options),
    .values = values,
    .value_count = COUNT_OF(values),
    .sections = sections,
    .section_count = COUNT_OF(sections),
};

struct wishes {
    struct text events;
    long long pid;
    double seconds;
    const char *output;
    char *const *words; /* of the program; or NULL */
};

static _Noreturn void list_groups(void)
{
    static struct counter_plan plan;
    for (const struct event_group *group = event_groups; group < event_groups + event_group_count; group++) {
        plan = (struct counter_plan){0};
        plan_counters(&plan, group->name);
        printf("%s: %s\n", group->name, group->purpose);
        for (uint32_t i = 0; i < plan.counter_count; i++)
            printf("  %s\n", plan.counters[i].name);
        char *rest = NULL;
        for (const char *line = strtok_r(plan.refusals, "\n", &rest); line != NULL; line = strtok_r(NULL, "\n", &rest))
            printf("  not %s\n", line);
    }
    exit(finish_output(STATUS_DONE));
}

static double read_seconds(const char *text)
{
    char *end = NULL;
    double seconds = strtod(text, &end);
    if (*end != '\0' || !(seconds > 0))
        die_usage("-t takes a number of seconds above 0, not '%s'", text);
    return seconds;
}

static void take_option(struct wishes *wishes, int option, const char *value)
{
    if (option == OPTION_EVENTS)
        text_printf(&wishes->events, "%s,", value);
    if (option == OPTION_PROCESS && !parse_integer(value, 1, INT_MAX, &wishes->pid))
        die_usage("-p takes the number of a process, not '%s'", value);
    if (option == OPTION_SECONDS)
        wishes->seconds = read_seconds(value);
    if (option == OPTION_OUTPUT)
        wishes->output = value;
    if (option == OPTION_LIST)
        list_groups();
}

static struct wishes read_wishes(char *const *words)
{
    struct wishes wishes = {.seconds = INFINITY};
    struct option_parser parser = options_start(&command, words);
    int option = 0;
    while ((option = options_next(&parser)) >= 0)
        take_option(&wishes, option, parser.value);
    wishes.words = option == OPTIONS_OPERAND ? parser.words - 1 : NULL;
    if ((wishes.words == NULL) == (wishes.pid == 0))
        die_usage("name either a program to count, or a running process with -p");
    if (wishes.pid == 0 && isfinite(wishes.seconds))
        die_usage("-t goes with -p; a program is counted to its end");
    return wishes;
}

/* Before a run that may take hours. */
static bool may_write(const char *path)
{
    struct stat status;
    if (*path == '\0' || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return report_error("cannot write '%s': it is no plain file; give -o a file's name", path);
    char *folder = path_folder(path);
    bool may = access(folder, W_OK | X_OK) == 0 || report_error("cannot write %s: %m; give -o another folder", path);
    free(folder);
    return may;
}

/* The program has let its signal end it, and has left any core that is due. */
static void end_by_signal(int number)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
}

static int deliver(const struct whole *whole, const char *output)
{
    struct run run = {0};
    whole_to_run(whole, &run);
    /* In one piece, so that the reports of ranks do not mix. */
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    whole_print(stdout, whole, &run);
    bool is_saved = output == NULL || publish_result(output, &run, NULL) ||
                    report_error("cannot write %s: %m; make room, or give -o another folder", output);
    run_free(&run);
    return finish_output(is_saved ? STATUS_DONE : STATUS_FAILED);
}

int main(int argc, char **argv)
{
    (void)argc;
    struct wishes wishes = read_wishes(argv + 1);
    const char *variable = getenv("PAT_RT_HWPC");
    static struct whole whole;
    whole.warns_early = wishes.events.length > 0;
    whole.events = whole.warns_early ? text_string(&wishes.events) : variable && *variable ? variable : USUAL_EVENTS;
    bool is_counted =
        (wishes.output == NULL || may_write(wishes.output)) &&
        (wishes.words ? whole_run(&whole, wishes.words) : whole_attach(&whole, (pid_t)wishes.pid, wishes.seconds));
    int status = is_counted ? deliver(&whole, wishes.output) : STATUS_FAILED;
    whole_free(&whole);
    text_free(&wishes.events);
    if (whole.ending == ENDING_SIGNAL)
        end_by_signal(whole.ending_code);
    return whole.ending_code > 0 ? whole.ending_code : status;
}
