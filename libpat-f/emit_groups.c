#include "libpat-f/emit.h"
#include "rif/code_region.h"

#include <stdio.h>

typedef void constant_printer(const char *name, int number, const char *meaning);

static void print_all(constant_printer *print)
{
    for (int number = 0; number < CODE_REGION_LIMIT; number++) {
        if (code_region(number) != NULL)
            print(code_region(number)->name, number, code_region(number)->meaning);
    }
    print("SIS_L", CODE_L, "another name for CR_L");
}

static void print_for_c(const char *name, int number, const char *meaning)
{
    printf("#define %-13s %2d /* %s */\n", name, number, meaning);
}

/* Columns 7 to 72, and comments from column 1, read the same in both forms. */
static void print_for_fortran(const char *name, int number, const char *meaning)
{
    printf("! %s\n      integer %s\n      parameter (%s = %d)\n", meaning, name, name, number);
}

void emit_groups_header(void)
{
    puts("/* The groups of SISPROFILING's probes, for sis_start(). */\n#ifndef SISCR_H\n#define SISCR_H\n");
    print_all(print_for_c);
    puts("\n#endif");
}

void emit_groups_include_file(void)
{
    puts("! The groups of SISPROFILING's probes, for fixed and free form.\n");
    print_all(print_for_fortran);
}

void emit_groups_module(void)
{
    puts("! The groups of SISPROFILING's probes, for sis_start.\nmodule siscr\n      implicit none\n");
    print_all(print_for_fortran);
    puts("end module siscr");
}
