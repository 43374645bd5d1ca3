/* What the linker sees of libpatmpi; never loaded. It defines only the routines that start MPI, so a program that calls
 * one gets libpatmpi, and still needs its MPI's own libraries for the others, which --as-needed would drop. */

int MPI_Finalize(void);

/* The call makes a link without any MPI fail, as a configure script that looks for MPI_Init expects. */
static int start(void)
{
    return MPI_Finalize();
}

#define STARTS(name) extern __typeof__(start) name __attribute__((alias("start")));
#define STARTS_IN_ALL_BINDINGS(c, lower, upper)                                                                        \
    STARTS(c) STARTS(upper) STARTS(lower) STARTS(lower##_) STARTS(lower##__) STARTS(lower##_f08_)

STARTS_IN_ALL_BINDINGS(MPI_Init, mpi_init, MPI_INIT)
STARTS_IN_ALL_BINDINGS(MPI_Init_thread, mpi_init_thread, MPI_INIT_THREAD)
