#include "fadapt/driver/wrapper.h"

int main(int count, char **words)
{
    static const struct wrapper wrapper = {"pat_fc", "compile and link Fortran so that it measures itself", "PAT_FC",
                                           "gfortran"};
    return wrapper_run(&wrapper, words + (count > 0));
}
