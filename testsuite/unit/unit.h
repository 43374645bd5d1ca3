/* cmocka, with the headers that it needs first. A test program starts in an empty folder of its own. */
#ifndef PAT_TESTSUITE_UNIT_H
#define PAT_TESTSUITE_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

#endif
