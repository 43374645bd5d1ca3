/* An optimising compiler turns putc_unlocked() and getc_unlocked() into code that uses the stream's buffer, and calls
 * libc only at its end. From the first such call on, any other call on that descriptor counts what was used before. */
#ifndef PAT_INTERCEPT_INLINED_H
#define PAT_INTERCEPT_INLINED_H

/* Before and after a call on FD, for which has_inlined_stream() holds. */
void inlined_count(int fd);
void inlined_mark(int fd);

#endif
