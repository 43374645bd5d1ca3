#include "libpat-c/core/profilers.h"

#include "libpat-c/core/settings.h"
#include "libpat-c/store/spool_writer.h"

uint32_t profilers_on;

void profilers_start(void)
{
    spool_header->profilers = settings.automatic;
    STORE(profilers_on, settings.automatic);
}
