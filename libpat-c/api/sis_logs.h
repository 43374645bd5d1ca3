/* Asking for SISPROFILING's logs. The spool only says what is due: pat_report writes them, started by sis_exit() or
 * else by pat_collect. Call these from outside the runtime; they keep errno. */
#ifndef PAT_API_SIS_LOGS_H
#define PAT_API_SIS_LOGS_H

void sis_logs_expect(void);
void sis_logs_set_node(int node);
void sis_logs_use_rank(void);
/* Now, unless this is one of several MPI ranks, whose logs are written together. */
void sis_logs_write(void);

#endif
