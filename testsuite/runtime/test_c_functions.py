"""C compiled with -finstrument-functions."""

HOOKS = ("-finstrument-functions", "-finstrument-functions-exclude-file-list=regions.h,/usr/include")
TWO_STEPS = """
    void other(void);
    static void step(void) {}
    int main(void) { for (int i = 0; i < 5000; i++) step(); other(); }
    """
OTHER = "static void step(void) {}\nvoid other(void) { step(); step(); }\n"


def test_static_functions_of_one_name_stay_apart_without_debug_information(work):
    work.run(work.build_c(TWO_STEPS, *HOOKS, work.write("other.c", OTHER)))
    calls = work.calls("function,file")
    assert (calls["step", "measured.c"], calls["step", "other.c"]) == (5000, 2)
    assert work.calls("calltree") == {"main": 1, "main/step": 5000, "main/other": 1, "main/other/step": 2}


def test_files_and_lines_come_from_debug_information_also_in_libraries(work):
    work.run("gcc", "-g", "-O2", "-shared", "-fPIC", *HOOKS, work.write("other.c", OTHER), "-o", "libother.so")
    work.run(work.build_c(TWO_STEPS, *HOOKS, "./libother.so"))
    assert "other.c:2" in next(line for line in work.run("xtool", "-p").stdout.splitlines() if line.startswith("other"))


def test_a_rebuilt_program_never_lends_its_names_to_an_old_spool(work):
    program = work.build_c("void old(void) {} int main(void) { old(); }", *HOOKS, "-Wl,--build-id")
    work.run(program, env={"PAT_RT_COLLECT": "0"})
    assert work.calls() == {"main": 1, "old": 1}
    work.build_c('void new(void) { puts(""); } int main(void) { new(); }', *HOOKS, "-Wl,--build-id")
    assert [name[:11] for name in work.calls()] == ["measured+0x"] * 2
    report = work.run("pat_report")
    assert "rebuilt since the run" in report.stdout + report.stderr


def test_longjmp_and_plugins(work):
    work.build_c("static void inner(void) {} void plug(void) { inner(); }", *HOOKS, "-shared", "-fPIC", program="p.so")
    program = work.build_c(
        """
        #include <dlfcn.h>
        #include <setjmp.h>
        static jmp_buf back;
        static void deep(void) { longjmp(back, 1); }
        static void attempt(void) { if (!setjmp(back)) deep(); }
        int main(void) {
            void (*plug)(void) = dlsym(dlopen("./p.so", RTLD_NOW), "plug");
            for (int i = 0; i < 3; i++) { attempt(); plug(); }
        }
        """,
        *HOOKS,
    )
    assert work.run(program).stderr == ""
    paths = ["main/attempt", "main/attempt/deep", "main/plug", "main/plug/inner"]
    assert work.calls("calltree") == {"main": 1, **dict.fromkeys(paths, 3)}
