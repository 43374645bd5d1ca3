/* GNU ld script
   -lpatf brings in the Fortran bindings and the runtime beneath them.
   ldconfig passes over this file only because of its first line. */
INPUT(libpatf.so.0 libpat.so.0)
