/* What the runtime asks of the compiler.
 *
 * The runtime never uses floating point, which would set the program's IEEE flags or spring its traps. */
#ifndef PAT_CORE_COMPILER_H
#define PAT_CORE_COMPILER_H

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define HOT_INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))
#define EXPORTED __attribute__((visibility("default")))
/* On a declaration, this spares a shared library the trip through its table of addresses. */
#define INTERNAL __attribute__((visibility("hidden")))
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/* For words that another thread reads while one writes them. */
#define LOAD(word) __atomic_load_n(&(word), __ATOMIC_RELAXED)
#define STORE(word, value) __atomic_store_n(&(word), (value), __ATOMIC_RELAXED)
#define ACQUIRE(word) __atomic_load_n(&(word), __ATOMIC_ACQUIRE)
#define RELEASE(word, value) __atomic_store_n(&(word), (value), __ATOMIC_RELEASE)

/* Keeps the order of memory accesses as a signal handler, or a reader after SIGKILL, would see it. */
#define IN_THIS_ORDER() __atomic_signal_fence(__ATOMIC_SEQ_CST)

/* Makes the compiler finish computing VALUE here, which frees the registers of its parts. */
#define IN_ONE_REGISTER(value) __asm__("" : "+r"(value))

#endif
