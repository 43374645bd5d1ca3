/* What the linker sees of libpatmpi; never loaded. The stub of a binding defines only the routines that start MPI, so
 * a program that calls one gets libpatmpi, and still needs its MPI's own libraries, which --as-needed would drop if
 * the linker saw all the wrappers. The blank stub defines nothing, and serves -lpatmpi. */

#if defined STUB_c
#define FINALIZE MPI_Finalize
#define NAMES(X) X(MPI_Init) X(MPI_Init_thread)
#elif defined STUB_fortran
#define FINALIZE mpi_finalize_
#define NAMES(X)                                                                                                       \
    X(mpi_init)                                                                                                        \
    X(mpi_init_)                                                                                                       \
    X(mpi_init__) X(MPI_INIT) X(mpi_init_thread) X(mpi_init_thread_) X(mpi_init_thread__) X(MPI_INIT_THREAD)
#elif defined STUB_f08
#define FINALIZE mpi_finalize_f08_
#define NAMES(X) X(mpi_init_f08_) X(mpi_init_thread_f08_)
#endif

#ifdef NAMES
int FINALIZE(void);

/* The call keeps the binding's library, and makes a link without MPI fail, as a configure script expects. It is of the
 * same binding, since Debian's mpif90.openmpi may find MPICH's library for C. */
static int start(void)
{
    return FINALIZE();
}

#define DEFINE(name) extern __typeof__(start)(name) __attribute__((alias("start")));
NAMES(DEFINE)
#endif
