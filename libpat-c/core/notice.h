/* The runtime's few words on standard error. Safe in signal handlers; errno is kept, and %m may be used. */
#ifndef PAT_CORE_NOTICE_H
#define PAT_CORE_NOTICE_H

#include "libpat-c/store/spool_format.h"

/* One line, after "PAT: ". */
__attribute__((format(printf, 1, 2))) void notice(const char *format, ...);

/* Count LOSS in the spool, and warn the first time. */
__attribute__((format(printf, 2, 3))) void note_loss(enum spool_loss loss, const char *format, ...);

#endif
