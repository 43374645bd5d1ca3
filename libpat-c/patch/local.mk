libpat_c_store_libstore_la_SOURCES += \
	libpat-c/store/spool_argument_format.h libpat-c/store/spool_arguments.c \
	libpat-c/store/spool_patches.c libpat-c/store/spool_patches.h

# Code that runs between a caller and its callee must leave the vector registers alone.
if HAVE_PATCHING
PATCH_CFLAGS = $(AM_CFLAGS) -mgeneral-regs-only -fno-plt

noinst_LTLIBRARIES += libpat-c/patch/libhooks.la
libpat_c_patch_libhooks_la_CFLAGS = $(PATCH_CFLAGS)
libpat_c_patch_libhooks_la_SOURCES = \
	libpat-c/patch/arguments.c libpat-c/patch/arguments.h \
	libpat-c/patch/hooks.c libpat-c/patch/hooks.h
libpat_c_libpat_la_LIBADD += libpat-c/patch/libhooks.la

# The stubs cannot serve a shadow stack, and must not be marked as fit for one.
lib_LTLIBRARIES += libpat-c/patch/libpatpatch.la
libpat_c_patch_libpatpatch_la_CFLAGS = $(PATCH_CFLAGS) -pthread -fcf-protection=none
EXTRA_libpat_c_patch_libpatpatch_la_DEPENDENCIES = libpat-c/libpat.la
libpat_c_patch_libpatpatch_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,nodelete -Wl,-z,now -Wl,libpat-c/.libs/libpat.so \
	-Wl,-rpath,'$$ORIGIN'
libpat_c_patch_libpatpatch_la_LIBADD = -ldl
libpat_c_patch_libpatpatch_la_SOURCES = \
	libpat-c/core/build_id.c \
	libpat-c/patch/gates.c libpat-c/patch/gates.h \
	libpat-c/patch/install.c \
	libpat-c/patch/open_calls.c libpat-c/patch/open_calls.h \
	libpat-c/patch/other_threads.c libpat-c/patch/other_threads.h \
	libpat-c/patch/plan.h \
	libpat-c/patch/planner.c libpat-c/patch/planner.h \
	libpat-c/patch/registers.c libpat-c/patch/registers.h \
	libpat-c/patch/rewrite.c libpat-c/patch/rewrite.h

pkglibexec_PROGRAMS = libpat-c/patch/plan/pat_patch_plan
libpat_c_patch_plan_pat_patch_plan_CPPFLAGS = $(AM_CPPFLAGS) $(CAPSTONE_CFLAGS) $(LIBDW_CFLAGS)
libpat_c_patch_plan_pat_patch_plan_LDADD = libpat-c/symbols/libsymbols.la rif/librif.la $(CAPSTONE_LIBS)
libpat_c_patch_plan_pat_patch_plan_SOURCES = \
	libpat-c/patch/plan/choice.c libpat-c/patch/plan/choice.h \
	libpat-c/patch/plan/nameless.c libpat-c/patch/plan/nameless.h \
	libpat-c/patch/plan/pat_patch_plan.c \
	libpat-c/patch/plan/program.c libpat-c/patch/plan/program.h \
	libpat-c/patch/plan/reach.c libpat-c/patch/plan/reach.h \
	libpat-c/patch/plan/survey.c libpat-c/patch/plan/survey.h \
	libpat-c/patch/plan/trampoline.c libpat-c/patch/plan/trampoline.h
endif
