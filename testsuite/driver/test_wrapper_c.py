"""C through pat_cc."""

import shutil

import pytest
from support.wrapped import BARE, is_instrumented, like_the_compiler


def test_iso_c_keeps_its_meaning(work):
    work.write(
        "p.c",
        """
        #include <stdio.h>
        #include <string.h>
        static int inline = 1, asm = 2, linux = 3;
        static int getline(int n) { return n + inline + asm + linux; }
        static int strdup(int n) { return n; }
        int main(void) { printf("%d ??! %s\\n", getline(1) + strdup(2), __FILE__); return 0; }
        """,
    )
    like_the_compiler(work, "-std=c89", "-pedantic-errors", "p.c", wrapper="pat_cc", env=BARE)
    assert work.run("./a.out", env=BARE).stdout == "9 | p.c\n"
    assert work.calls() == {"main": 1, "getline": 1, "strdup": 1}


def test_an_inline_function_needs_no_external_definition(work):
    work.write(
        "p.c",
        """
        inline int next(int n) { return n + 1; }
        static inline int own(int n) { return next(n); }
        int next_but_one(int n) { return next(own(n)); }
        int main(int count, char **words) { return next_but_one(count); }
        """,
    )
    assert "next_but_one is not measured" in work.run("pat_cc", "-O2", "p.c").stderr
    work.run("./a.out", status=3)
    assert work.calls() == {"main": 1, "own": 1}


def test_system_headers_are_not_instrumented(work):
    work.write("vendor,1/theirs.h", "static inline int theirs(int n) { return n; }\n")
    work.write("mine.h", "static inline int mine(int n) { return n; }\n")
    work.write(
        "p.c",
        """
        #include <byteswap.h>
        #include <stdlib.h>
        #include <theirs.h>
        #include "mine.h"
        int main(int count, char **words) { return !bswap_32(theirs(mine(count + atoi(words[0])))); }
        """,
    )
    work.run("pat_cc", "-O1", "-isystem", "vendor,1", "p.c")
    work.run("./a.out")
    assert work.calls() == {"main": 1, "mine": 1}


def test_a_source_below_a_system_folder_is_instrumented(work):
    work.write("project/p.c", "int f(void) { return 0; }\n")
    work.run("pat_cc", "-isystem", "project", "-c", "project/p.c")
    assert is_instrumented(work, "p.o")


def test_a_build_can_exempt_a_file(work):
    work.write("p.c", "int f(void) { return 0; }\n")
    work.run("pat_cc", "-fno-instrument-functions", "-c", "p.c")
    assert not is_instrumented(work, "p.o")


def test_precompiled_headers_and_assembler_sources(work):
    work.write("p.h", "static int f(void) { return 0; }\n")
    work.write("p.c", '#include "p.h"\nint main(void) { return f(); }\n')
    work.write("a.S", '#define NOTE .section .note.GNU-stack,""\nNOTE\n')
    like_the_compiler(work, "p.h", wrapper="pat_cc")
    like_the_compiler(work, "-Winvalid-pch", "p.c", "a.S", wrapper="pat_cc")
    work.run("./a.out")
    assert work.calls()["main"] == 1


@pytest.mark.skipif(not shutil.which("clang"), reason="needs clang")
def test_clang(work):
    work.write("p.c", "int f(void) { return 0; }\nint main(void) { return f(); }\n")
    like_the_compiler(work, "-Werror", "-c", "p.c", wrapper="pat_cc", compiler=["clang"])
    work.run("pat_cc", "-Werror", "p.o", env={**BARE, "PAT_CC": "clang"})
    work.run("./a.out", env=BARE)
    assert work.calls() == {"main": 1, "f": 1}


@pytest.mark.parametrize(
    "source",
    [
        'int one(void) { return 0; }\nvoid *pick(void) { return one; }\nint f(void) SPECIAL(ifunc("pick"));',
        'SPECIAL(__naked__) void unused(void) { __asm__("nop"); }\nint f(void) { return 0; }',
    ],
)
def test_functions_that_cannot_call_a_hook(work, source):
    work.write("p.c", f"#define SPECIAL(x) __attribute__((noinline, x))\n{source}\nint main(void) {{ return f(); }}\n")
    assert "not measured" in work.run("pat_cc", "-c", "p.c", env={"PAT_STRICT": "0"}).stderr
    assert not is_instrumented(work, "p.o")


def test_a_program_with_its_own_malloc_and_a_variable_named_naked(work):
    source = """
        static char pool[1 << 22] __attribute__((aligned(16))), *naked = pool;
        void *malloc(unsigned long size) { return (naked += (size + 15) & ~15UL) - ((size + 15) & ~15UL); }
        void *calloc(unsigned long count, unsigned long size) { return malloc(count * size); }
        void free(void *block) {}
        int main(void) { return !malloc(1); }
        """
    work.run("pat_cc", work.write("p.c", source))
    assert work.run("./a.out").stderr == ""
    assert work.calls("calltree")["main/malloc"] == 1
