#include "libpat-c/store/load.h"

#include "libpat-c/store/check.h"
#include "libpat-c/store/result.h"
#include "rif/base/message.h"

bool run_load(const char *path, struct run *run, struct spool_destination *destination)
{
    bool is_spool = spool_recognise(path);
    if (!(is_spool ? spool_read(path, run, destination) : result_read(path, run)))
        return false;
    char *fault = run_find_fault(run);
    bool is_sound = fault == NULL || report_error("%s: the %s is damaged (%s); copy it again, or repeat the run", path,
                                                  is_spool ? "spool" : "result", fault);
    free(fault);
    return is_sound;
}
