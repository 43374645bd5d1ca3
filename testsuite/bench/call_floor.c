/* The floor: the least that timing a call can cost. */
void read_counter_twice_(const int *times);

static void read_counter(void)
{
#if defined(__aarch64__)
    __asm__ volatile("mrs x0, cntvct_el0" ::: "x0");
#else
    __asm__ volatile("rdtsc" ::: "rax", "rdx");
#endif
}

void read_counter_twice_(const int *times)
{
    for (int left = *times; left > 0; left--) {
        read_counter();
        read_counter();
    }
}
