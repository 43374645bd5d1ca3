/* Linked first, it moves all the code that follows to SHIFT bytes past the start of a cache line. */
#define TEXT(number) #number
#define SKIP(bytes) __asm__(".text\n.balign 64\n.skip " TEXT(bytes))

#ifndef SHIFT
#define SHIFT 64
#endif

SKIP(SHIFT);
