# SISPROFILING's interface: its generated files and its link names.
libpat_f_generate_SOURCES += libpat-f/emit_groups.c libpat-f/sis.c
FORTRAN_INTERFACES += libpat-f/fsiscr.h libpat-f/siscr.f90 libpat-f/siscr.h libpat-f/sisinst.f90

# Each is a link to the script libpatf.so, which the linker knows by its contents, whatever the suffix.
sis_link_names = $(foreach name,seq omp mpi openmpi mpiwrapper,libsis$(name).so libsis$(name).a)
INSTALL_EXEC_HOOKS += install-sis-link-names
UNINSTALL_HOOKS += uninstall-sis-link-names
.PHONY: install-sis-link-names uninstall-sis-link-names
install-sis-link-names: uninstall-sis-link-names
	for name in $(sis_link_names); do $(LN_S) libpatf.so '$(DESTDIR)$(libdir)'/$$name || exit; done
uninstall-sis-link-names:
	rm -f $(foreach name,$(sis_link_names),'$(DESTDIR)$(libdir)/$(name)')
