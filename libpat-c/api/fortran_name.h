/* Exporting a routine that is written for Fortran callers. */
#ifndef PAT_API_FORTRAN_NAME_H
#define PAT_API_FORTRAN_NAME_H

#include "libpat-c/core/compiler.h"

#define EXPORT_AS(symbol, function) EXPORTED __attribute__((alias(#function))) __typeof__(function)(symbol)

/* Export FUNCTION of this file as NAME, which has an underscore in it, under each of gfortran's rules for names. */
#define FORTRAN_NAME(name, function)                                                                                   \
    EXPORT_AS(name, function);                                                                                         \
    EXPORT_AS(name##_, function);                                                                                      \
    EXPORT_AS(name##__, function)

#endif
