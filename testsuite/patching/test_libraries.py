"""Functions in shared libraries, and the names of C++."""

import pytest
from support.patched import build, skipped, trace
from support.unmodified import known, plain_c

LINKS = "-L.", "-Wl,-rpath,$ORIGIN"
INNER = """
real(8) function dinner(n, x)
  real(8) :: x(n)
  integer, save :: calls = 0
  calls = calls + 1
  dinner = sum(x) + calls
end function
"""
OUTER = """
subroutine douter(n, x, z)
  real(8) :: x(n), dinner
  complex(8) :: z
  z = z*cmplx(dinner(n, x), dinner(1, x), 8)/n
end subroutine
"""
SIM = """
real(8) :: x(30) = 0.25, m(40, 40) = 1
complex(8) :: z = (1, 1)
do i = 1, 5
  call douter(10*(2 + mod(i, 2)), x, z)
end do
m = matmul(m, m)
print *, z, m(1, 1)
end
"""


@pytest.mark.parametrize("flags", [("-g",), ("-s",)])
def test_functions_of_libraries_and_of_their_libraries(work, flags):
    shared = "gfortran", "-O2", "-shared", "-fPIC", *flags
    work.run(*shared, work.write("inner.f90", INNER), "-o", "libinner.so")
    work.run(*shared, work.write("outer.f90", OUTER), "-o", "libouter.so", *LINKS, "-linner")
    build(work, "sim.f90", SIM, *LINKS, "-louter")
    assert trace(work, "douter", "/^DIN", "_gfortran_matmul_r8").stderr == ""
    # A libgfortran that has its debug information gives the name in its source.
    paths = {path.removeprefix("_gfortran_"): count for path, count in work.calls("calltree").items()}
    assert paths == {"DOUTER": 5, "DOUTER/DINNER": 10, "matmul_r8": 1}
    assert work.calls("function,ar1")["DOUTER", "30"] == 3
    assert trace(work, "/.").stderr == ""
    assert {name.replace("SIM", "MAIN") for name in work.calls()} == {"MAIN", "DOUTER", "DINNER"}


def test_a_jump_from_stripped_code_is_seen(work):
    text = r"""__asm__(".text\n"
        ".globl entered\n.type entered, @function\nentered: .cfi_startproc\n"
        "xor %eax, %eax; 0: add $3, %eax; nop; ret\n.cfi_endproc\n.size entered, . - entered\n"
        "hidden: .cfi_startproc\nmov $4, %eax; jmp 0b\n.cfi_endproc\n");
    __attribute__((visibility("hidden"))) int hidden(void);
    int both(void) { return hidden() + 1; }"""
    plain_c(work, text, "-shared", "-fPIC", "-s", program="libodd.so")
    plain_c(
        work, 'int entered(void), both(void); int main(void) { printf("%d %d", entered(), both()); }', *LINKS, "-lodd"
    )
    assert "into its first bytes" in skipped(trace(work, "entered", "both"))["entered in libodd.so"]
    assert work.calls() == {"both": 1}
    told_early = skipped(work.run("pat_build", "-T", "entered,both,absent", "plain", "copy"))
    assert told_early.keys() == {"entered in libodd.so", "absent"}
    assert skipped(work.run("./copy")) == told_early


def test_a_library_is_patched_only_once_its_threads_are_out_of_it(work):
    text = """
        static volatile long count;
        KEPT void early(void) { count++; }
        KEPT void late(void) { count++; }
        static void *spin(void *unused) { for (double end = now() + 0.1; now() < end;) early(); pause(); }
        __attribute__((constructor)) static void start(void) { pthread_t t; pthread_create(&t, 0, spin, 0); }"""
    plain_c(work, text, "-shared", "-fPIC", program="libbusy.so")
    plain_c(work, "void late(void); int main(void) { late(); BURN(0.02); }", *LINKS, "-lbusy")
    assert trace(work, "early", "late").stderr == ""
    assert work.calls() == {"late": 1}


CPP = r"""
#include <cstdio>
#include <ctime>
#include <string>
#define F __attribute__((noipa))
namespace grid {
struct Cell {
    long value = 1;
    F long solve(int n) const { return value + n; }
    F long solve(double x, const char *) const { return value - long(x); }
    F bool operator<(const Cell &other) const { return value < other.value; }
    F long operator()(int n) const { return value * n + 1000; }
    F std::string title() const { return std::to_string(value); }
};
template <class T> F T twice(T x) { return x + x + T(1000); }
F long resolve(int n) { return n + 1000; }
}
namespace {
F void burn() { while (clock() < CLOCKS_PER_SEC / 10) for (volatile int n = 0; n < 100000; n++) continue; }
}
int main()
{
    grid::Cell cell;
    printf("%ld %ld %d %s", cell.solve(2), cell.solve(3., ""), cell < cell, cell.title().c_str());
    printf("%d %g %ld", grid::twice(1), grid::twice(2.), grid::resolve(1) + cell(2));
    burn();
}
"""


@pytest.mark.parametrize("flags", [(), ("-g",)])
def test_cpp_functions_go_by_their_own_names(work, flags):
    build(work, "cells.cc", CPP, "-O2", *flags)
    operators = "Cell::operator<", "Cell::operator()"
    run = trace(work, "solve(double, char const*)", *operators, "grid::Cell::title", "twice", "burn", "Solve")
    assert skipped(run).keys() == {"Solve"}
    assert work.calls("module,function") == {
        ("grid::Cell", "solve"): 2,
        ("grid::Cell", "operator<"): 1,
        ("grid::Cell", "operator()"): 1,
        ("grid::Cell", "title"): 1,
        ("grid", "twice<int>"): 1,
        ("grid", "twice<double>"): 1,
        ("", "burn"): 1,
    }
    work.run("pat_run", "./plain", env={"PAT_RT_RATE": "1000"})
    assert known(work, "function", "samples")["burn"] > 0
