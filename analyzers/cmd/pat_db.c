#include "analyzers/cmd/description.h"
#include "analyzers/cmd/open_run.h"
#include "analyzers/repository/columns.h"
#include "analyzers/repository/listings.h"
#include "analyzers/repository/shelving.h"
#include "analyzers/text/print.h"
#include "rif/base/options.h"
#include "rif/base/path.h"
#include "rif/base/shortage.h"
#include "rif/base/text.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

enum {
    OPTION_STORE, /* what to do; this one needs no option */
    OPTION_LIST,
    OPTION_HISTORY,
    OPTION_TREE,
    OPTION_REMOVE,

    OPTION_FORMAT,
    OPTION_DATA,
    OPTION_APPLICATION,
    OPTION_VERSION,
    OPTION_EXPERIMENT,
    OPTION_LOGS,
    OPTION_DESCRIPTION,
    OPTION_DATABASE,
    OPTION_HOST,
    OPTION_PORT,
    OPTION_USER,
    OPTION_PASSWORD
};

enum {
    LONGEST_NAME = 500 /* bytes; spelled out as \xNN, it still fits in an entry of PostgreSQL's indexes */
};

static const struct option_spec options[] = {
    {OPTION_APPLICATION, "-app", OPTION_VALUE, "NAME", "the application (default: the program's name)"},
    {OPTION_VERSION, "-ver", OPTION_VALUE, "NAME", "its version"},
    {OPTION_EXPERIMENT, "-exp", OPTION_VALUE, "NAME", "the experiment"},
    {OPTION_LOGS, "-dprof", OPTION_VALUE, "DIR", "store the run in this folder, such as its sisprofile.*.log"},
    {OPTION_DESCRIPTION, "-df", OPTION_VALUE, "RIF", "name the probes of such logs after the regions of this RIF"},
    {OPTION_LIST, "--list", OPTION_FLAG, NULL, "list the stored runs, or those that -app, -ver and -exp choose"},
    {OPTION_HISTORY, "--history", OPTION_VALUE, "REGION", "show a region's calls and times in each of those runs"},
    {OPTION_TREE, "--tree", OPTION_VALUE, "RUN", "show the call tree of the run with this number"},
    {OPTION_REMOVE, "--remove", OPTION_VALUE, "RUN", "take that run out of the repository"},
    {OPTION_DATA, "-d", OPTION_VALUE, "DATA",
     "what --history and --tree show: calls, time, incl_time, bytes, io, counters, or a counter or rate by name"},
    {OPTION_FORMAT, "-f", OPTION_VALUE, "text|csv", "the format; text by default"},
    {OPTION_DATABASE, "-db", OPTION_VALUE, "NAME", "the file (default: $PAT_DB, or pat.db); on a server, the database"},
    {OPTION_HOST, "-host", OPTION_VALUE, "HOST", "use the PostgreSQL server there"},
    {OPTION_PORT, "-port", OPTION_VALUE, "PORT", "its port"},
    {OPTION_USER, "-user", OPTION_VALUE, "NAME", "who connects to it"},
    {OPTION_PASSWORD, "-pass", OPTION_VALUE, "WORD", "the password; PGPASSWORD and ~/.pgpass are safer"},
};

static const struct option_values values[] = {{"DATA", columns_list_words, true}};

static const struct command_spec command = {
    .name = "pat_db",
    .summary = "keep runs in a repository, and follow a region through them",
    .usage = "[options] [FILE...]",
    .description = "pat_db stores each FILE, with its call tree, under an application, a version and an experiment: "
                   "all of them or none, and no run twice. The repository is an SQLite file, which is made when it is "
                   "first needed, or a database on a PostgreSQL server.\n\n" CHOOSING_THE_RUN,
    .options = options,
    .option_count = COUNT_OF(options),
    .values = values,
    .value_count = COUNT_OF(values),
};

struct request {
    int task;
    const char *region, *description;
    long long run;
    struct listing_style style;
    struct shelf shelf;
    struct database_address address;
    ARRAY(const char *) files;
};

static void set_task(struct request *request, int task, const struct option_parser *parser)
{
    if (request->task != OPTION_STORE)
        die_usage("give only one of --list, --history, --tree and --remove");
    request->task = task;
    request->region = parser->value;
    if (task >= OPTION_TREE && !parse_integer(parser->value, 1, INT64_MAX, &request->run))
        die_usage("'%s' is not the number of a run; pat_db --list shows the numbers", parser->value);
}

static const char *shelf_name(const struct option_parser *parser)
{
    if (strlen(parser->value) > LONGEST_NAME)
        die_usage("the name of an application, version or experiment may have %d bytes at most", LONGEST_NAME);
    return parser->value;
}

/* Other users of the machine can read a command line. */
static const char *taken_out_of_sight(const char *word)
{
    static char *kept[2];
    char *copy = kept[kept[0] != NULL] = xstrdup(word);
    memset((char *)word, '*', strlen(word));
    return copy;
}

static void take_option(struct request *request, int option, const struct option_parser *parser)
{
    long long port = 0;
    switch (option) {
    case OPTION_FORMAT:
        request->style.as_csv = strcasecmp(parser->value, "csv") == 0;
        if (!request->style.as_csv && strcasecmp(parser->value, "text") != 0)
            die_usage("-f takes text or csv, not '%s'", parser->value);
        break;
    case OPTION_DATA:
        request->style.data = parser->value;
        if (parser->value[strspn(parser->value, DATA_SEPARATORS)] == '\0')
            die_usage("-d takes a list such as time,counters");
        break;
    case OPTION_APPLICATION:
        request->shelf.application = shelf_name(parser);
        break;
    case OPTION_VERSION:
        request->shelf.version = shelf_name(parser);
        break;
    case OPTION_EXPERIMENT:
        request->shelf.experiment = shelf_name(parser);
        break;
    case OPTION_LOGS:
    case OPTIONS_OPERAND:
        ARRAY_PUSH(request->files, parser->value);
        break;
    case OPTION_DESCRIPTION:
        request->description = parser->value;
        break;
    case OPTION_DATABASE:
        request->address.name = strstr(parser->value, "://") ? taken_out_of_sight(parser->value) : parser->value;
        break;
    case OPTION_HOST:
        request->address.host = parser->value;
        break;
    case OPTION_PORT:
        request->address.port = parser->value;
        if (!parse_integer(parser->value, 1, UINT16_MAX, &port))
            die_usage("-port takes a number from 1 to 65535, not '%s'", parser->value);
        break;
    case OPTION_USER:
        request->address.user = parser->value;
        break;
    case OPTION_PASSWORD:
        request->address.password = taken_out_of_sight(parser->value);
        break;
    default:
        set_task(request, option, parser);
    }
}

static void read_request(struct request *request, char *const *words)
{
    struct option_parser parser = options_start(&command, words);
    for (int option; (option = options_next(&parser)) != OPTIONS_END;)
        take_option(request, option, &parser);
    if (request->task != OPTION_STORE && request->files.count > 0)
        die_usage("'%s' would be stored, which cannot go with --list, --history, --tree or --remove",
                  request->files.items[0]);
    if (request->style.data != NULL && request->task != OPTION_HISTORY && request->task != OPTION_TREE)
        die_usage("-d goes with --history or --tree");
    if (request->files.count == 0)
        ARRAY_PUSH(request->files, NULL);
    struct database_address *address = &request->address;
    const char *usual = getenv("PAT_DB");
    if (address->name == NULL && !database_is_on_server(address))
        address->name = usual != NULL && *usual != '\0' ? usual : "pat.db";
}

static void store_model(struct database *database, const struct model *model, struct shelf shelf, FILE *news)
{
    if (run_is_running(&model->run)) {
        database_fail(database, "%s is still running; store it when it has ended", model->path);
        return;
    }
    shelf.application = shelf.application ? shelf.application : path_base(model->run.processes.items[0].program);
    shelf.version = shelf.version ? shelf.version : "";
    shelf.experiment = shelf.experiment ? shelf.experiment : "";
    bool is_new = false;
    int64_t run = shelve_run(database, model, shelf, &is_new);
    print_line(news, "%s is %s run %" PRId64 " of %s.", model->path, is_new ? "now" : "already", run,
               database_title(database));
}

/* Nothing is called stored before the commit. */
static bool store(struct database *database, const struct request *request)
{
    char *news = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&news, &length);
    if (stream == NULL)
        die_of_memory();
    for (size_t i = 0; i < request->files.count && database_is_sound(database); i++) {
        struct model model = {0};
        if (open_run(&model, NULL, request->files.items[i]) && describe_probes(&model, request->description))
            store_model(database, &model, request->shelf, stream);
        else
            database_fail(database, "nothing was stored");
        model_free(&model);
    }
    fclose(stream);
    bool done = database_close(database);
    if (done)
        fputs(news, stdout);
    free(news);
    return done;
}

static bool carry_out(const struct request *request)
{
    int task = request->task;
    enum database_use use = task == OPTION_REMOVE ? DATABASE_CHANGE : DATABASE_READ;
    struct database *database = repository_open(&request->address, task == OPTION_STORE ? DATABASE_CREATE : use);
    if (database == NULL)
        return false;
    if (task == OPTION_STORE)
        return store(database, request);
    if (task == OPTION_LIST)
        list_runs(database, request->shelf, request->style.as_csv);
    else if (task == OPTION_HISTORY)
        list_history(database, request->shelf, request->region, &request->style);
    else if (task == OPTION_TREE)
        list_tree(database, request->run, &request->style);
    else
        unshelve_run(database, request->run);
    return database_close(database);
}

int main(int argc, char **argv)
{
    (void)argc;
    struct request request = {0};
    read_request(&request, argv + 1);
    signal(SIGXFSZ, SIG_IGN);
    bool done = carry_out(&request);
    ARRAY_FREE(request.files);
    return finish_output(done ? STATUS_DONE : STATUS_FAILED);
}
