bin_PROGRAMS += fadapt/driver/pat_fc fadapt/driver/pat_cc fadapt/driver/pat_gfortran
fadapt_driver_pat_fc_SOURCES = fadapt/driver/pat_fc.c
fadapt_driver_pat_fc_LDADD = fadapt/driver/libdriver.la rif/librif.la
fadapt_driver_pat_cc_SOURCES = fadapt/driver/pat_cc.c
fadapt_driver_pat_cc_LDADD = $(fadapt_driver_pat_fc_LDADD)
fadapt_driver_pat_gfortran_SOURCES = fadapt/driver/pat_gfortran.c
fadapt_driver_pat_gfortran_LDADD = $(fadapt_driver_pat_fc_LDADD)

noinst_LTLIBRARIES += fadapt/driver/libdriver.la
# Flags of its own give its objects other names than those that fadapt makes of the same sources.
fadapt_driver_libdriver_la_CPPFLAGS = $(AM_CPPFLAGS)
fadapt_driver_libdriver_la_SOURCES = \
	fadapt/driver/arguments.c fadapt/driver/arguments.h \
	fadapt/driver/c_family.c fadapt/driver/c_family.h \
	fadapt/driver/c_hazard.c fadapt/driver/c_hazard.h \
	fadapt/driver/c_inline.c fadapt/driver/c_inline.h \
	fadapt/driver/child.c fadapt/driver/child.h \
	fadapt/driver/compiler.c fadapt/driver/compiler.h \
	fadapt/driver/fallback.c fadapt/driver/fallback.h \
	fadapt/driver/fortran.c fadapt/driver/fortran.h \
	fadapt/driver/home.c fadapt/driver/home.h \
	fadapt/driver/link.c fadapt/driver/link.h \
	fadapt/driver/modules.c fadapt/driver/modules.h \
	fadapt/driver/mperf.c fadapt/driver/mperf.h \
	fadapt/driver/own_options.c fadapt/driver/own_options.h \
	fadapt/driver/pass.c fadapt/driver/pass.h \
	fadapt/driver/request.c fadapt/driver/request.h \
	fadapt/driver/scratch.c fadapt/driver/scratch.h \
	fadapt/driver/step.c fadapt/driver/step.h \
	fadapt/driver/wrapper.c fadapt/driver/wrapper.h \
	fadapt/source/marker.c fadapt/source/marker.h \
	fadapt/source/suffix.c fadapt/source/suffix.h
