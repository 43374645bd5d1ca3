/* The C side of io_driver.f90. */
#include <stdio.h>
#include <unistd.h>

void call_c_(const int *which, const int *times);

void call_c_(const int *which, const int *times)
{
    static FILE *sink;
    if (sink == NULL)
        sink = fopen("/dev/null", "w");
    if (sink == NULL)
        return;
    for (int i = 0; i < *times; i++) {
        if (*which == 1)
            fputc('x', sink);
        else if (*which == 2)
            fprintf(sink, "step %d\n", i);
        else if (write(fileno(sink), "step\n", 5) < 0)
            return;
    }
}
