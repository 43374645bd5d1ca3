#include "analyzers/export/sis.h"

#include "analyzers/export/sis_earlier.h"
#include "analyzers/export/sis_xml.h"
#include "analyzers/text/print.h"
#include "rif/base/progress.h"
#include "rif/format.h"

#include <errno.h>
#include <string.h>

typedef bool log_writer(FILE *out, struct sis_table *table, struct scope scope);

/* RAW as one word of a header or a file's name, which the caller frees. */
static char *one_word(const char *raw, const char *unwanted)
{
    char *word = printable(*raw != '\0' ? raw : "unknown");
    for (char *at = word; (at = strpbrk(at, unwanted)) != NULL;)
        *at = '_';
    return word;
}

static void write_header(FILE *out, const struct sis_table *table)
{
    for (size_t column = 0; column < table->column_count; column++) {
        char *heading = one_word(table->headings[column], " ,;\"");
        fprintf(out, "%c%s", column == 0 ? '#' : ' ', heading);
        free(heading);
    }
    fputc('\n', out);
}

static bool write_text(FILE *out, struct sis_table *table, struct scope scope)
{
    for (size_t i = 0; i < scope.thread_count; i++) {
        sis_table_fill(table, &scope.threads[i]);
        if (scope.thread_count > 1)
            fprintf(out, "# process %u, thread %u\n",
                    table->node_of_process[table->run->threads.items[scope.threads[i].row].process],
                    scope.threads[i].number);
        write_header(out, table);
        ARRAY_FOR(row, table->rows) {
            for (size_t column = 0; column < table->column_count; column++)
                fprintf(out, "%s%c", sis_figure(row, column).text, column + 1 < table->column_count ? ' ' : '\n');
        }
    }
    return true;
}

static FILE *create(const struct export_job *job, const char *name)
{
    char *path = xasprintf("%s/%s", job->folder, name);
    FILE *out = fopen(path, "wx");
    free(path);
    return out;
}

static bool finish(const struct export_job *job, const char *name, FILE *out)
{
    bool is_whole = out != NULL && !ferror(out);
    return (out != NULL && fclose(out) == 0 && is_whole) ||
           report_error("cannot write %s/%s: %s", job->output, name, strerror(errno));
}

static bool write_log(const struct export_job *job, struct sis_table *table, const struct model_thread *thread,
                      log_writer *write)
{
    uint32_t process = table->run->threads.items[thread->row].process;
    char *host = one_word(table->run->processes.items[process].host, "/\\");
    char *name =
        xasprintf(SIS_LOG_PREFIX "%s.%u.%u" SIS_LOG_SUFFIX, host, table->node_of_process[process], thread->number);
    FILE *out = create(job, name);
    bool done = out == NULL || write(out, table, (struct scope){thread, 1});
    done = finish(job, name, out) && done;
    free(name);
    free(host);
    return done;
}

static const char *rif_name(struct rif_table *rif, const char *raw)
{
    char *name = printable(raw);
    char *word = one_word(raw, " ");
    const char *kept = intern_string(&rif->strings, rif_can_hold(name) ? name : word);
    free(word);
    free(name);
    return kept;
}

static int not_negative(int32_t number)
{
    return number > 0 ? number : 0;
}

/* The export has numbered the regions, so it also says what the numbers mean. */
static bool write_description(const struct export_job *job, const struct sis_table *table)
{
    struct rif_table rif = {0};
    struct intern files = {0};
    for (size_t i = 0; i < table->run->regions.count; i++) {
        const struct run_region *region = &table->run->regions.items[i];
        const char *file = rif_name(&rif, region->file);
        int file_id = (int)intern_add(&files, file, strlen(file));
        if ((size_t)file_id == rif.files.count)
            ARRAY_PUSH(rif.files, (struct rif_file){file, file_id});
        int first = not_negative(region->line_start);
        ARRAY_PUSH(rif.regions, (struct rif_region){.name = rif_name(&rif, region->name),
                                                    .kind = not_negative(region->kind),
                                                    .line_start = first,
                                                    .line_stop = region->line_stop > first ? region->line_stop : first,
                                                    .id = table->id_of_region[i],
                                                    .file_id = file_id});
    }
    rif_table_sort(&rif);
    struct text text = {0};
    rif_print(&rif, &text);
    FILE *out = create(job, SIS_DESCRIPTION);
    if (out != NULL)
        fputs(text_string(&text), out);
    bool done = finish(job, SIS_DESCRIPTION, out);
    text_free(&text);
    intern_free(&files);
    rif_table_free(&rif);
    return done;
}

static bool write_folder(const struct export_job *job, struct sis_table *table, log_writer *write)
{
    bool done = table->has_own_ids || write_description(job, table);
    for (size_t i = 0; done && i < job->scope.thread_count; i++) {
        const struct model_thread *thread = &job->scope.threads[i];
        progress_show(i, job->scope.thread_count, "logs");
        sis_table_fill(table, thread);
        if (table->rows.count > 0 || thread->number == 0)
            done = write_log(job, table, thread, write);
    }
    progress_clear();
    const struct run *run = table->run;
    bool has_siblings = table->has_chosen_nodes && run->processes.count == 1 && run->processes.items[0].world_size == 0;
    struct sis_newcomer newcomer = {has_siblings, table->node_of_process[0], job->model->start};
    return done && sis_move_earlier_logs(job->output, newcomer);
}

static bool export_logs(const struct export_job *job, log_writer *write)
{
    struct sis_table table;
    sis_table_start(&table, job->model);
    bool done = job->folder != NULL ? write_folder(job, &table, write) : write(job->out, &table, job->scope);
    sis_table_free(&table);
    return done;
}

bool export_sis(const struct export_job *job)
{
    return export_logs(job, write_text);
}

bool export_sis_xml(const struct export_job *job)
{
    return export_logs(job, sis_write_xml);
}
