/* SISPROFILING's probes, as regions on the calling thread's stack. Call these from outside the runtime. */
#ifndef PAT_API_SIS_PROBES_H
#define PAT_API_SIS_PROBES_H

#include <stdbool.h>

void sis_probe_start(int id, int group);
/* Start nothing, but expect the stop. */
void sis_probe_skip(int id);
void sis_probe_stop(int id);

/* Take the open probes off the stack, and put them back. Other regions go on, on the path that is left. */
void sis_probes_suspend(void);
void sis_probes_resume(void);
/* Stop all, and expect their stops. */
void sis_probes_stop_all(void);

#endif
