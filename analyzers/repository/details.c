#include "analyzers/repository/details.h"

#include "analyzers/model/pivot.h"

static struct value pe_of(const struct run *run, uint32_t process)
{
    return process != RUN_NONE ? SQL_INTEGER(run->processes.items[process].pe) : SQL_NULL;
}

static void store_processes(struct database *database, const struct run *run, struct value id)
{
    database_start_rows(database, "pat_process", 10);
    ARRAY_FOR(process, run->processes)
        database_add_row(database,
                         VALUES(id, SQL_INTEGER(process->pe), SQL_INTEGER(process->world_size), SQL_TEXT(process->host),
                                SQL_TEXT(process->program), SQL_REAL(process->elapsed), SQL_REAL(process->user_time),
                                SQL_REAL(process->system_time), SQL_INTEGER(process->ending),
                                SQL_INTEGER(process->ending_code)));
    database_end_rows(database);
}

static void store_facts(struct database *database, const struct run *run, struct value id)
{
    database_start_rows(database, "pat_fact", 4);
    ARRAY_FOR(fact, run->facts)
        database_add_row(database, VALUES(id, pe_of(run, fact->process), SQL_TEXT(fact->name), SQL_TEXT(fact->value)));
    database_end_rows(database);
}

static void store_losses(struct database *database, const struct run *run, struct value id)
{
    database_start_rows(database, "pat_loss", 5);
    ARRAY_FOR(loss, run->losses)
        database_add_row(database, VALUES(id, SQL_INTEGER(loss - run->losses.items), pe_of(run, loss->process),
                                          SQL_TEXT(loss->cause), SQL_INTEGER(loss->count)));
    database_end_rows(database);
}

static void store_toggles(struct database *database, const struct run *run, struct value id)
{
    database_start_rows(database, "pat_toggle", 8);
    ARRAY_FOR(toggle, run->toggles) {
        const struct run_thread *thread = &run->threads.items[toggle->thread];
        database_add_row(database, VALUES(id, pe_of(run, thread->process), SQL_INTEGER(thread->number),
                                          SQL_TEXT(toggle->label), SQL_INTEGER(toggle->calls), SQL_REAL(toggle->total),
                                          SQL_REAL(toggle->least), SQL_REAL(toggle->most)));
    }
    database_end_rows(database);
}

static void store_lines(struct database *database, const struct model *model, struct value id)
{
    const struct query query = {.keys = {{.kind = KEY_FUNCTION}, {.kind = KEY_FILE}, {.kind = KEY_LINE}},
                                .key_count = 3,
                                .data = {{.kind = DATUM_SAMPLES}},
                                .datum_count = 1,
                                .qualified = true,
                                .sort = DATUM_SAMPLES};
    struct pivot pivot;
    pivot_build(&pivot, model, &query, model->everything);
    database_start_rows(database, "pat_line", 5);
    ARRAY_FOR(row, pivot.rows) {
        const struct site *site = pivot_site(&pivot, row);
        if (row->figures.samples > 0)
            database_add_row(database,
                             VALUES(id, SQL_TEXT(pivot_name(&pivot, row, 0)), SQL_TEXT(pivot_name(&pivot, row, 1)),
                                    SQL_INTEGER(site->location != RUN_NONE ? site_line(&model->run, site) : 0),
                                    SQL_INTEGER(row->figures.samples)));
    }
    database_end_rows(database);
    pivot_free(&pivot);
}

void store_details(struct database *database, const struct model *model, int64_t run)
{
    store_processes(database, &model->run, SQL_INTEGER(run));
    store_facts(database, &model->run, SQL_INTEGER(run));
    store_losses(database, &model->run, SQL_INTEGER(run));
    store_toggles(database, &model->run, SQL_INTEGER(run));
    if (model->run.samples.count > 0)
        store_lines(database, model, SQL_INTEGER(run));
}
