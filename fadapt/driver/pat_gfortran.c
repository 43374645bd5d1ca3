#include "fadapt/driver/wrapper.h"

int main(int count, char **words)
{
    static const struct wrapper wrapper = {"pat_gfortran", "pat_fc, for tools that go by the compiler's name", "PAT_FC",
                                           "gfortran"};
    return wrapper_run(&wrapper, words + (count > 0));
}
