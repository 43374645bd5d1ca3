#include "libpat-c/launch/handover.h"
#include "libpat-c/launch/launchers.h"
#include "libpat-c/launch/preload.h"
#include "rif/base/message.h"

enum {
    OPTION_AGAIN = FIRST_OTHER_OPTION
};

static const struct option_spec options[] = {
    REQUEST_OPTIONS,
    {OPTION_AGAIN, HANDOVER_AGAIN, OPTION_FLAG, NULL, NULL},
};

static const struct manual_section sections[] = {
    {"MPI", "Start it as mpiexec -n 4 pat_run PROGRAM. The job leaves one result."},
    {"Scripts and launchers",
     "For a script, a shell or a launcher such as mpiexec, pat_run measures the programs that it starts, except the "
     "system's own tools. Each run or job among them leaves a result."},
    {"Environment", "PAT_RT_EXPERIMENT chooses what a sample holds, and PAT_RT_RATE the microseconds between two. "
                    "PAT_RT_TRACE_GROUPS adds to -g."},
    {"Exit status", "The program's own, since pat_run becomes the program. If that cannot be started or measured, 1."},
};

static const struct command_spec command = {
    .name = "pat_run",
    .summary = "measure a program that was built without PAT",
    .usage = "[options] PROGRAM [ARGUMENT...]",
    .description = "Runs a dynamically linked program, samples it every 10 ms, and counts its MPI and I/O calls. "
                   "The result is exprof.prx, which pat_report reads.",
    .options = options,
    .option_count = COUNT_OF(options),
    .values = request_values,
    .value_count = COUNT_OF(request_values),
    .sections = sections,
    .section_count = COUNT_OF(sections),
};

static bool starts_others(const struct program *program)
{
    if (program->form != PROGRAM_SCRIPT && (program->form != PROGRAM_DYNAMIC || !is_launcher(program->path)))
        return false;
    if (is_first_rank())
        report_note("%s is a %s, so the programs that it starts are measured instead, except the system's own tools",
                    program->name, program->form == PROGRAM_SCRIPT ? "script" : "launcher");
    return true;
}

static bool may_measure(const struct program *program, const struct request *request)
{
    if (program->is_privileged)
        return report_error("%s is set-uid or set-gid, or has capabilities, so the system keeps PAT out of it; measure "
                            "a copy with your own rights, which pat_build makes",
                            program->name);
    if (!preload_is_possible(program))
        return false;
    if (program->is_set_id && is_first_rank())
        report_note("%s is set-uid or set-gid to you, so all is measured; other users cannot measure it",
                    program->name);
    preload_warn(program, request);
    return true;
}

int main(int argc, char **argv)
{
    (void)argc;
    struct request request = {0};
    bool is_again = false;
    struct option_parser parser = options_start(&command, argv + 1);
    for (int option; (option = options_next(&parser)) != OPTIONS_OPERAND;) {
        if (option == OPTIONS_END)
            die_usage("name the program to measure");
        is_again |= option == OPTION_AGAIN;
        request_option(&request, option, parser.value);
    }
    preload_undo();
    request_read_environment(&request);
    struct program program;
    if (!program_find(parser.value, &program))
        return STATUS_FAILED;
    bool follows = !is_again && starts_others(&program);
    if (!is_again && !follows && !may_measure(&program, &request))
        return STATUS_FAILED;
    struct preparation preparation = request_prepare(&request, follows ? NULL : &program);
    if (!follows)
        ARRAY_PUSH(preparation.settings, (struct setting){HANDOVER_COMMAND, request_command(&request)});
    preload_apply(&preparation);
    program_become(&program, is_again ? parser.words : parser.words - 1);
}
