# fadapt with sanitizers, for test_mutated.py; its objects come from the rules of the unit tests.
SANITIZED_FADAPT_OBJECTS = $(patsubst %.c,$(UNIT_FOLDER)/sanitized/%.o, \
	$(filter %.c,$(fadapt_fadapt_SOURCES) $(FADAPT_GENERATED) $(rif_librif_la_SOURCES)))
-include $(wildcard $(SANITIZED_FADAPT_OBJECTS:.o=.d))

$(UNIT_FOLDER)/fadapt: $(SANITIZED_FADAPT_OBJECTS)
	$(AM_V_CCLD)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(SANITIZE_LINK)
