/* GNU ld script
   -Wl,--no-as-needed -lpatmpi brings in the MPI wrappers for a program that leaves the start of MPI to a library.
   ldconfig passes over this file only because of its first line. */
INPUT(patmpi-blank.stub)
