"""Calls and time by argument and result."""

import pytest
from support.patched import build, trace

SIZES = """
integer function solve(n, extra)
  integer, optional :: extra
  integer(8) :: start, now, rate
  call system_clock(start, rate)
  do
    call system_clock(now)
    if ((now - start)*10000 >= n*rate) exit
  end do
  write (7, *) n, dble(now - start)/rate
  solve = -n
  if (present(extra)) solve = extra
end function
program sim
  interface
    integer function solve(n, extra)
      integer, optional :: extra
    end function
  end interface
  integer, allocatable :: sizes(:)
  sizes = [10, 300, 10, 10]
  do i = 1, 4
    k = solve(sizes(i))
  end do
  i = 20
  print *, k, solve(i, 7)
end program
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_time_by_a_fortran_argument(work, level):
    build(work, "sim.f90", SIZES, level, "-fno-inline", "-fno-ipa-sra", "-fno-ipa-cp")
    trace(work, "solve")
    counts = {key[1:]: count for key, count in work.calls("function,ar1,argument2,return").items()}
    assert counts == {("10", "0", "-10"): 3, ("300", "0", "-300"): 1, ("20", "7", "7"): 1}
    times = {size: time for (name, size), time in work.figures("function,argument1", "time").items() if name == "SOLVE"}
    assert sum(times.values()) == pytest.approx(work.figures("function", "time")["SOLVE"], rel=1e-4)
    own = dict(line.split() for line in (work.path / "fort.7").read_text().splitlines())
    assert times["300"] > 0.5 * float(own["300"])
    assert "300" in work.run("pat_report", "-b", "function,argument1").stdout
    assert "first six" in work.run("pat_report", "-b", "argument7", status=1).stderr
    assert "own time" in work.run("pat_report", "-b", "ar1", "-d", "incl_time", status=1).stderr


MANY = r"""
#include <stdio.h>
#include <sys/mman.h>
__attribute__((noipa)) long twice(double unused, int n) { return 2L * n; }
__attribute__((noipa)) int ignore_(int *n) { return 1; }
int main(void)
{
    long sum = ignore_(mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    for (int i = 0; i < 60000; i++) sum += twice(1.5, i % 1000 - 1);
    printf("%ld\n", sum);
}
"""


def test_values_and_cost_are_bounded_and_bad_addresses_are_not_read(work):
    build(work, "many.c", MANY, "-O2")
    trace(work, "twice", "ignore", env={"PAT_RT_ARGUMENTS": "all"})
    expected = {("twice", str(n)): 60 for n in range(-1, 255)}
    assert work.calls("function,ar1") == {**expected, ("twice", "other"): 744 * 60, ("IGNORE", "?"): 1}
    assert work.calls("ar1,return")["-1", "-2"] == 60
    assert "ARGUMENTS=some is ignored" in trace(work, "twice", env={"PAT_RT_ARGUMENTS": "some"}).stderr
    counts = work.calls("ar1")
    assert sum(counts.values()) == 60000 and 5000 < counts[""] <= 9000
    trace(work, "twice", env={"PAT_RT_ARGUMENTS": "0"})
    assert "pat_run -T" in work.run("pat_report", "-b", "ar1", status=1).stderr
