#include "fadapt/driver/wrapper.h"

int main(int count, char **words)
{
    static const struct wrapper wrapper = {"pat_cc", "compile and link C so that it measures itself", "PAT_CC", "cc"};
    return wrapper_run(&wrapper, words + (count > 0));
}
