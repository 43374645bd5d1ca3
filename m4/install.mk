# What an installation needs beyond Automake's own rules.

# Where the parts are installed, and the ways between them, which still hold when an installation is moved. As a header
# that is rewritten only when it changes, they reach the programs also when configure is run again with other folders.
FOLDERS_HEADER = rif/base/folders.h
BUILT_SOURCES += $(FOLDERS_HEADER)
CLEANFILES += $(FOLDERS_HEADER)
way = "$$(realpath -ms --relative-to='$(1)' '$(2)')"
$(FOLDERS_HEADER): Makefile
	@$(MKDIR_P) $(@D) && printf '#define PAT_%s "%s"\n' >$@.tmp \
	  BINDIR '$(bindir)' LIBDIR '$(libdir)' LIBEXECDIR '$(pkglibexecdir)' INCLUDEDIR '$(includedir)' \
	  LIBDIR_FROM_BINDIR $(call way,$(bindir),$(libdir)) \
	  LIBEXECDIR_FROM_BINDIR $(call way,$(bindir),$(pkglibexecdir)) \
	  INCLUDEDIR_FROM_BINDIR $(call way,$(bindir),$(includedir)) \
	  BINDIR_FROM_LIBDIR $(call way,$(libdir),$(bindir)) \
	  LIBEXECDIR_FROM_LIBDIR $(call way,$(libdir),$(pkglibexecdir))
	@if cmp -s $@.tmp $@; then rm $@.tmp; else mv $@.tmp $@; fi

pkgconfigdir = $(libdir)/pkgconfig
# CMake looks here on every system, but not in lib64 on Debian.
cmakedir = $(datadir)/cmake/PAT
modulefiledir = $(datadir)/modulefiles/pat

# TEMPLATE:FILE. They are filled in while installing, since `make install prefix=...` may name other folders than
# configure did. Each finds the prefix from its own place, so that the installation can be moved.
TEMPLATES = \
	env.sh.in:$(pkgdatadir)/env.sh \
	launcher.cmake.in:$(pkgdatadir)/launcher.cmake \
	modulefile.in:$(modulefiledir)/$(VERSION) \
	pat.pc.in:$(pkgconfigdir)/pat.pc \
	patf.pc.in:$(pkgconfigdir)/patf.pc \
	PATConfig.cmake.in:$(cmakedir)/PATConfig.cmake \
	PATConfigVersion.cmake.in:$(cmakedir)/PATConfigVersion.cmake
EXTRA_DIST += m4/fill-in $(foreach pair,$(TEMPLATES),$(call template_of,$(pair)))
template_of = m4/$(firstword $(subst :, ,$(1)))
file_of = $(lastword $(subst :, ,$(1)))

install-data-local:
	$(foreach pair,$(TEMPLATES),$(foreach name,prefix bindir libdir includedir datadir mandir VERSION,$(name)='$($(name))') \
	  DESTDIR='$(DESTDIR)' $(SHELL) $(srcdir)/m4/fill-in $(srcdir)/$(call template_of,$(pair)) '$(call file_of,$(pair))' &&) :

# A system folder such as /usr/local/lib is searched only through the loader's cache.
refresh_loader_cache = PATH="$$PATH:/sbin"; \
	if test -z '$(DESTDIR)' && test -w /etc/ld.so.cache && ldconfig -vNX 2>/dev/null | grep -q '^$(libdir):'; \
	then ldconfig; fi

# Libtool's archives hold absolute paths, which would be wrong once the installation is moved.
installed_libraries = $(basename $(notdir $(lib_LTLIBRARIES)))
install-exec-hook: $(INSTALL_EXEC_HOOKS)
	rm -f $(foreach name,$(installed_libraries),'$(DESTDIR)$(libdir)/$(name).la')
	@$(refresh_loader_cache)

OWN_FOLDERS = $(pkgdatadir) $(pkglibexecdir) $(cmakedir) $(modulefiledir) $(examplesdir) $(docdir)
uninstall-hook: $(UNINSTALL_HOOKS)
	rm -f $(foreach pair,$(TEMPLATES),'$(DESTDIR)$(call file_of,$(pair))') \
	  $(foreach name,$(installed_libraries),'$(DESTDIR)$(libdir)/$(name).so'*)
	rmdir $(foreach folder,$(OWN_FOLDERS),'$(DESTDIR)$(folder)') 2>/dev/null || true
	@$(refresh_loader_cache)
