# make bench BENCHMARKS=call_cost runs one. Nothing else should run meanwhile.
BENCHMARKS = call_cost

.PHONY: bench
bench: stage
	@. '$(STAGE)$(pkgdatadir)/env.sh' && for name in $(BENCHMARKS); do \
	  PYTHONDONTWRITEBYTECODE=1 $(PYTHON) '$(abs_top_srcdir)/testsuite/bench/'$$name.py && echo || exit; done
