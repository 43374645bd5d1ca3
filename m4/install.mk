# What an installation needs beyond Automake's own rules.

# Written while installing, since `make install prefix=...` may name other folders than configure did.
EXTRA_DIST += m4/env.sh.in
from_root = $(patsubst $(prefix)/%,$$PAT_ROOT/%,$(1))
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(pkgdatadir)'
	rm -f '$(DESTDIR)$(pkgdatadir)/env.sh'
	sed -e 's|[@]prefix@|$(prefix)|' \
	  $(foreach name,bindir libdir includedir mandir,-e 's|[@]$(name)@|$(call from_root,$($(name)))|') \
	  $(srcdir)/m4/env.sh.in >'$(DESTDIR)$(pkgdatadir)/env.sh'
	chmod 644 '$(DESTDIR)$(pkgdatadir)/env.sh'

# A system folder such as /usr/local/lib is searched only through the loader's cache.
refresh_loader_cache = PATH="$$PATH:/sbin"; \
	if test -z '$(DESTDIR)' && test -w /etc/ld.so.cache && ldconfig -vNX 2>/dev/null | grep -q '^$(libdir):'; \
	then ldconfig; fi

# Libtool's archives hold absolute paths, which would be wrong once the installation is moved.
installed_libraries = $(basename $(notdir $(lib_LTLIBRARIES)))
install-exec-hook: $(INSTALL_EXEC_HOOKS)
	rm -f $(foreach name,$(installed_libraries),'$(DESTDIR)$(libdir)/$(name).la')
	@$(refresh_loader_cache)

uninstall-hook: $(UNINSTALL_HOOKS)
	rm -f '$(DESTDIR)$(pkgdatadir)/env.sh' $(foreach name,$(installed_libraries),'$(DESTDIR)$(libdir)/$(name).so'*)
	rmdir '$(DESTDIR)$(pkgdatadir)' '$(DESTDIR)$(examplesdir)' '$(DESTDIR)$(docdir)' 2>/dev/null || true
	@$(refresh_loader_cache)
