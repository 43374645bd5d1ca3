#include "libpat-c/store/load.h"

#include "libpat-c/store/check.h"
#include "libpat-c/store/result.h"
#include "libpat-c/store/sis/folder.h"
#include "rif/base/message.h"
#include "rif/base/shortage.h"

bool run_load(const char *path, struct run *run, struct spool_destination *destination)
{
    shortage_watch();
    bool is_spool = spool_recognise(path);
    bool is_logs = !is_spool && sis_logs_recognise(path);
    if (!(is_spool ? spool_read(path, run, destination) : (is_logs ? sis_logs_read : result_read)(path, run)))
        return false;
    const char *form = is_spool ? "spool" : is_logs ? "set of logs" : "result";
    char *fault = run_find_fault(run);
    bool is_sound = fault == NULL ||
                    report_error("%s: the %s is damaged (%s); copy it again, or repeat the run", path, form, fault);
    free(fault);
    return is_sound;
}
