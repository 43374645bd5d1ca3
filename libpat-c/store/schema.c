#include "libpat-c/store/schema.h"

#include <string.h>

/* A column has the name and the type of its member in run.h, so the two cannot drift apart. */
#define MEMBER(row, member) (((struct row *)NULL)->member)
#define TYPE_OF(value)                                                                                                 \
    _Generic((value), int32_t                                                                                          \
             : COLUMN_I32, uint32_t                                                                                    \
             : COLUMN_U32, int64_t                                                                                     \
             : COLUMN_I64, uint64_t                                                                                    \
             : COLUMN_U64, double                                                                                      \
             : COLUMN_F64, const char *                                                                                \
             : COLUMN_TEXT)
#define COLUMN(row, member)                                                                                            \
    .name = #member, .type = TYPE_OF(MEMBER(row, member)), .offset = offsetof(struct row, member),                     \
    .size = sizeof(__typeof__(MEMBER(row, member)))
#define TABLE(array)                                                                                                   \
    .name = #array, .offset = offsetof(struct run, array), .row_size = sizeof *MEMBER(run, array).items,               \
    .columns = (array), .column_count = COUNT_OF(array)

static const struct schema_column processes[] = {
    {COLUMN(run_process, pe)},
    {COLUMN(run_process, host)},
    {COLUMN(run_process, program)},
    {COLUMN(run_process, command)},
    {COLUMN(run_process, folder)},
    {COLUMN(run_process, pid)},
    {COLUMN(run_process, start), .unit = "ns"},
    {COLUMN(run_process, elapsed), .unit = "s"},
    {COLUMN(run_process, ending)},
    {COLUMN(run_process, ending_code)},
    {COLUMN(run_process, profilers)},
    {COLUMN(run_process, clock)},
    {COLUMN(run_process, timed_cost), .unit = "s"},
    {COLUMN(run_process, counted_cost), .unit = "s"},
    {COLUMN(run_process, inside_cost), .unit = "s"},
    {COLUMN(run_process, upkeep), .unit = "s"},
    {COLUMN(run_process, user_time), .unit = "s"},
    {COLUMN(run_process, system_time), .unit = "s"},
    {COLUMN(run_process, sample_period), .unit = "s"},
    {COLUMN(run_process, world_size)},
    {COLUMN(run_process, mpi_start), .unit = "s"},
    {COLUMN(run_process, mpi_stop), .unit = "s"},
};

static const struct schema_column threads[] = {
    {COLUMN(run_thread, process), .refers_to = &schema_tables[TABLE_PROCESSES]},
    {COLUMN(run_thread, number)},
    {COLUMN(run_thread, overhead), .unit = "s"},
    {COLUMN(run_thread, open_path), .refers_to = &schema_tables[TABLE_PATHS], .may_be_none = true},
};

static const struct schema_column regions[] = {
    {COLUMN(run_region, name)}, {COLUMN(run_region, module)},     {COLUMN(run_region, host)},
    {COLUMN(run_region, file)}, {COLUMN(run_region, line_start)}, {COLUMN(run_region, line_stop)},
    {COLUMN(run_region, kind)}, {COLUMN(run_region, rif_id)},
};

static const struct schema_column paths[] = {
    {COLUMN(run_path, parent), .refers_to = &schema_tables[TABLE_PATHS], .may_be_none = true},
    {COLUMN(run_path, region), .refers_to = &schema_tables[TABLE_REGIONS]},
};

static const struct schema_column profile[] = {
    {COLUMN(run_profile, thread), .refers_to = &schema_tables[TABLE_THREADS]},
    {COLUMN(run_profile, path), .refers_to = &schema_tables[TABLE_PATHS]},
    {COLUMN(run_profile, calls)},
    {COLUMN(run_profile, time), .unit = "s"},
    {COLUMN(run_profile, flags)},
};

static const struct schema_column toggles[] = {
    {COLUMN(run_toggle, thread), .refers_to = &schema_tables[TABLE_THREADS]},
    {COLUMN(run_toggle, label)},
    {COLUMN(run_toggle, calls)},
    {COLUMN(run_toggle, total), .unit = "s"},
    {COLUMN(run_toggle, least), .unit = "s"},
    {COLUMN(run_toggle, most), .unit = "s"},
    {COLUMN(run_toggle, squares), .unit = "s^2"},
    {COLUMN(run_toggle, open)},
};

static const struct schema_column losses[] = {
    {COLUMN(run_loss, process), .refers_to = &schema_tables[TABLE_PROCESSES]},
    {COLUMN(run_loss, cause)},
    {COLUMN(run_loss, count)},
};

static const struct schema_column facts[] = {
    {COLUMN(run_fact, process), .refers_to = &schema_tables[TABLE_PROCESSES], .may_be_none = true},
    {COLUMN(run_fact, name)},
    {COLUMN(run_fact, value)},
};

static const struct schema_column sources[] = {
    {COLUMN(run_source, path)},
    {COLUMN(run_source, digest)},
};

static const struct schema_column locations[] = {
    {COLUMN(run_location, object)},
    {COLUMN(run_location, address)},
    {COLUMN(run_location, function)},
    {COLUMN(run_location, module)},
    {COLUMN(run_location, source), .refers_to = &schema_tables[TABLE_SOURCES], .may_be_none = true},
    {COLUMN(run_location, line)},
    {COLUMN(run_location, inlined_into), .refers_to = &schema_tables[TABLE_LOCATIONS], .may_be_none = true},
    {COLUMN(run_location, region), .refers_to = &schema_tables[TABLE_REGIONS], .may_be_none = true},
};

static const struct schema_column samples[] = {
    {COLUMN(run_sample, thread), .refers_to = &schema_tables[TABLE_THREADS]},
    {COLUMN(run_sample, path), .refers_to = &schema_tables[TABLE_PATHS], .may_be_none = true},
    {COLUMN(run_sample, location), .refers_to = &schema_tables[TABLE_LOCATIONS]},
    {COLUMN(run_sample, count)},
};

static const struct schema_column counters[] = {
    {COLUMN(run_counter, name)},
    {COLUMN(run_counter, unit)},
};

static const struct schema_column counts[] = {
    {COLUMN(run_count, thread), .refers_to = &schema_tables[TABLE_THREADS]},
    {COLUMN(run_count, path), .refers_to = &schema_tables[TABLE_PATHS]},
    {COLUMN(run_count, counter), .refers_to = &schema_tables[TABLE_COUNTERS]},
    {COLUMN(run_count, value)},
};

static const struct schema_column messages[] = {
    {COLUMN(run_message, thread), .refers_to = &schema_tables[TABLE_THREADS]},
    {COLUMN(run_message, path), .refers_to = &schema_tables[TABLE_PATHS]},
    {COLUMN(run_message, partner)},
    {COLUMN(run_message, direction)},
    {COLUMN(run_message, bin)},
    {COLUMN(run_message, calls)},
    {COLUMN(run_message, messages)},
    {COLUMN(run_message, errors)},
    {COLUMN(run_message, bytes)},
    {COLUMN(run_message, time), .unit = "s"},
};

static const struct schema_column io_files[] = {
    {COLUMN(run_io_file, name)},
};

static const struct schema_column io[] = {
    {COLUMN(run_io, thread), .refers_to = &schema_tables[TABLE_THREADS]},
    {COLUMN(run_io, path), .refers_to = &schema_tables[TABLE_PATHS]},
    {COLUMN(run_io, io_file), .refers_to = &schema_tables[TABLE_IO_FILES], .may_be_none = true},
    {COLUMN(run_io, direction)},
    {COLUMN(run_io, bin)},
    {COLUMN(run_io, calls)},
    {COLUMN(run_io, errors)},
    {COLUMN(run_io, bytes)},
    {COLUMN(run_io, time), .unit = "s"},
};

static const struct schema_column arguments[] = {
    {COLUMN(run_argument, thread), .refers_to = &schema_tables[TABLE_THREADS]},
    {COLUMN(run_argument, path), .refers_to = &schema_tables[TABLE_PATHS]},
    {COLUMN(run_argument, argument1)},
    {COLUMN(run_argument, argument2)},
    {COLUMN(run_argument, argument3)},
    {COLUMN(run_argument, argument4)},
    {COLUMN(run_argument, argument5)},
    {COLUMN(run_argument, argument6)},
    {COLUMN(run_argument, result)},
    {COLUMN(run_argument, calls)},
    {COLUMN(run_argument, time), .unit = "s"},
};

static const struct schema_column argument_counts[] = {
    {COLUMN(run_argument_count, thread), .refers_to = &schema_tables[TABLE_THREADS]},
    {COLUMN(run_argument_count, path), .refers_to = &schema_tables[TABLE_PATHS]},
    {COLUMN(run_argument_count, arguments), .refers_to = &schema_tables[TABLE_ARGUMENTS]},
    {COLUMN(run_argument_count, counter), .refers_to = &schema_tables[TABLE_COUNTERS]},
    {COLUMN(run_argument_count, value)},
};

static const struct schema_column communicators[] = {
    {COLUMN(run_communicator, id)},
    {COLUMN(run_communicator, name)},
    {COLUMN(run_communicator, first_member), .refers_to = &schema_tables[TABLE_MEMBERS]},
    {COLUMN(run_communicator, size)},
    {COLUMN(run_communicator, first_group)},
};

static const struct schema_column members[] = {
    {COLUMN(run_member, pe)},
};

static const struct schema_column event_types[] = {
    {COLUMN(run_event_type, action)},
    {COLUMN(run_event_type, number)},
    {COLUMN(run_event_type, label)},
    {COLUMN(run_event_type, format)},
};

const struct schema_table schema_tables[TABLE_COUNT] = {
    [TABLE_PROCESSES] = {TABLE(processes)},
    [TABLE_THREADS] = {TABLE(threads)},
    [TABLE_REGIONS] = {TABLE(regions)},
    [TABLE_PATHS] = {TABLE(paths)},
    [TABLE_PROFILE] = {TABLE(profile)},
    [TABLE_TOGGLES] = {TABLE(toggles)},
    [TABLE_LOSSES] = {TABLE(losses)},
    [TABLE_FACTS] = {TABLE(facts), .is_optional = true},
    [TABLE_SOURCES] = {TABLE(sources), .is_optional = true},
    [TABLE_LOCATIONS] = {TABLE(locations), .is_optional = true},
    [TABLE_SAMPLES] = {TABLE(samples), .is_optional = true},
    [TABLE_COUNTERS] = {TABLE(counters), .is_optional = true},
    [TABLE_COUNTS] = {TABLE(counts), .is_optional = true},
    [TABLE_MESSAGES] = {TABLE(messages), .is_optional = true},
    [TABLE_IO_FILES] = {TABLE(io_files), .is_optional = true},
    [TABLE_IO] = {TABLE(io), .is_optional = true},
    [TABLE_COMMUNICATORS] = {TABLE(communicators), .is_optional = true},
    [TABLE_MEMBERS] = {TABLE(members), .is_optional = true},
    [TABLE_EVENT_TYPES] = {TABLE(event_types), .is_optional = true},
    [TABLE_ARGUMENTS] = {TABLE(arguments), .is_optional = true},
    [TABLE_ARGUMENT_COUNTS] = {TABLE(argument_counts), .is_optional = true},
};

_Static_assert(sizeof(struct schema_rows) == sizeof MEMBER(run, paths), "struct schema_rows mirrors ARRAY");

struct schema_rows schema_rows(const struct run *run, const struct schema_table *table)
{
    struct schema_rows rows;
    memcpy(&rows, (const char *)run + table->offset, sizeof rows);
    return rows;
}

void schema_allocate(struct run *run, const struct schema_table *table, size_t count)
{
    struct schema_rows rows = {xcalloc(count, table->row_size), count, count};
    memcpy((char *)run + table->offset, &rows, sizeof rows);
}
