"""Functions with AVX-512 and AMX instructions are traced like any other."""

import pytest
from support.patched import build, skipped, trace
from support.processor import needs
from support.workspace import TESTSUITE

AVX512 = ("avx512f", "avx512vl", "avx512bw", "avx512dq")
WAYS = [{}, {"PAT_RT_ARGUMENTS": "0", "PAT_RT_EXACT": "1"}, {"EXPROF_SWITCHES": "xce"}]


def assembly(bodies):
    """A file of functions that each end with a return."""
    return '.section .note.GNU-stack, "", @progbits\n.data\nstore: .fill 128, 1, 0x3f\n.text\n' + "".join(
        f".balign 16\n.globl {name}\n.type {name}, @function\n{name}: .cfi_startproc\n{body}\nret\n.cfi_endproc\n"
        f".size {name}, . - {name}\n"
        for name, body in bodies.items()
    )


@pytest.mark.parametrize("env", WAYS)
def test_every_vector_and_mask_register_is_kept(work, env):
    needs(*AVX512)
    places = [("vmovdqu64", f"%zmm{n}", 64 * n) for n in range(32)] + [
        ("kmovq", f"%k{n}", 2048 + 8 * n) for n in range(8)
    ]
    loads = "".join(f"{move} {at}(%rdi), {register}\n" for move, register, at in places)
    stores = "".join(f"{move} {register}, {at}(%rsi)\n" for move, register, at in places)
    source = r"""
    #include <stdio.h>
    #include <string.h>
    void cross(const char *before, char *after);
    int main(void)
    {
        char before[2112], after[2112];
        int wrong = 0;
        for (int i = 0; i < 5000; i++) {
            for (int k = 0; k < sizeof before; k++)
                before[k] = (char)(i + k * 7 + k / 256);
            cross(before, after);
            wrong += memcmp(before, after, sizeof before) != 0;
        }
        printf("%d", wrong);
    }
    """
    functions = work.write("cross.s", assembly({"idle": ".nops 5", "cross": f"{loads}call idle\n{stores}"}))
    build(work, "main.c", source, "-O2", functions)
    assert trace(work, "idle", "cross", env=env).stdout == "0"
    assert work.calls("calltree") == {"cross": 5000, "cross/idle": 5000}


def test_first_instructions_are_moved_whole(work):
    needs(*AVX512)
    bodies = {
        # Capstone 4 takes the first of these for a byte longer, and so misses the next instruction.
        "rounded": "vfmadd213pd {rz-sae}, %zmm0, %zmm0, %zmm0; movq store(%rip), %xmm1; vaddpd %zmm1, %zmm0, %zmm0",
        "relative": "vaddpd store(%rip){1to8}, %zmm0, %zmm0",
        "immediate": "vpternlogq $0x96, store + 8(%rip), %zmm0, %zmm0",
        "masked": "kmovd store(%rip), %k1; vmulpd %zmm0, %zmm0, %zmm0{%k1}",
        "short_first": "vpxor %xmm1, %xmm1, %xmm1; valignq $3, store(%rip), %zmm0, %zmm0",
    }
    source = f"""
    #include <immintrin.h>
    #include <stdio.h>
    __m512d {", ".join(f"{name}(__m512d)" for name in bodies)};
    static void show(__m512d x) {{ for (int i = 0; i < 8; i++) printf("%a ", x[i]); }}
    int main(void) {{ {"".join(f"show({name}((__m512d){{.1, .2, .3, .4, .5, .6, .7, .8}}));" for name in bodies)} }}
    """
    build(work, "main.c", source, "-O2", "-mavx512f", work.write("first.s", assembly(bodies)))
    assert trace(work, *bodies).stderr == ""
    assert work.calls() == dict.fromkeys(bodies, 1)


def test_hazards_among_vector_instructions_are_seen(work):
    """Nothing here is called, so any processor will do."""
    frame = "sub $24, %rsp; .cfi_def_cfa_offset 32; {}; add $24, %rsp; .cfi_def_cfa_offset 8"
    bodies = {
        # Read a byte late, the jump is a harmless instruction.
        "looping": "0: vfmadd213pd {rz-sae}, %zmm2, %zmm1, %zmm4; jnz 0b; nop",
        "entered": "xor %eax, %eax; 0: vpcmpeqb (%rdi), %zmm16, %k1; kortestq %k1, %k1; jz 0b",
        "curious": frame.format("vmovq 24(%rsp), %xmm16"),
        "pairing": frame.format("vmovhps 24(%rsp), %xmm17, %xmm16"),
        "older": frame.format("vmovq 24(%rsp), %xmm1"),
        "spilling": frame.format("vmovsd %xmm16, 16(%rsp); vmovss %xmm16, 12(%rsp); vmovq 24(%r12), %xmm16"),
        "gathering": "vgatherdpd 8(%rsp,%ymm12,8), %zmm0{%k1}; vmovupd %fs:64(,%rax,8), %zmm20; vzeroupper",
        "halves": ".byte 0x62, 0xf5, 0x7c, 0x48, 0x58, 0xc1  # vaddph",
        "tiles": ".byte 0xc4, 0xe2, 0x7b, 0x4b, 0x0c, 0x17  # tileloadd",
        "future": ".byte 0x62, 0xf4, 0x7c, 0x18, 0x01, 0xc1  # APX's add",
    }
    build(work, "main.c", "int main(void) {}", work.write("odd.s", assembly(bodies)))
    expected = {
        "looping": "jumps back",
        "entered": "into its first bytes",
        **dict.fromkeys(("curious", "pairing", "older"), "return address"),
        "future": "does not know",
    }
    reasons = skipped(trace(work, *bodies))
    assert reasons.keys() == expected.keys()
    assert {name: reason for name, reason in reasons.items() if expected[name] not in reason} == {}


@pytest.mark.parametrize("env", WAYS)
def test_tiles_are_kept_across_calls_and_samples(work, env):
    needs("amx_tile", "amx_int8")
    source = r"""
    #include "tiles.h"
    #include <stdio.h>
    __attribute__((noipa)) void multiply(void) { _tile_dpbssd(0, 1, 2); for (volatile int i = 0; i < 9000; i++); }
    int main(void)
    {
        static const char factors[1024] = {1, 2, 3, 4, [1023] = 5};
        static int product[256];
        use_tiles();
        _tile_loadd(1, factors, 64);
        _tile_loadd(2, factors, 64);
        for (int i = 0; i < 3000; i++)
            multiply();
        _tile_stored(0, product, 64);
        __asm__ volatile("" : : "r"(product) : "memory");
        printf("%d", product[0]);
    }
    """
    build(work, "tiles.c", source, "-O2", "-mamx-tile", "-mamx-int8", f"-I{TESTSUITE}/support")
    assert trace(work, "multiply", env={**env, "PAT_RT_RATE": "200"}).stdout == str(3000 * (1 + 4 + 9 + 16))
    assert work.calls() == {"multiply": 3000}
