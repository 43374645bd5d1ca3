"""A spool has no checksums, and a zeroed sector of its records looks like free ones."""

import struct

from support.faults import LATER

SECTOR, SAMPLES, TRANSFERS = 512, 11, 12
SOURCE = """
    #include <fcntl.h>
    #include <time.h>
    #include <unistd.h>
    #define TEN(step) step step step step step step step step step step
    int main(void)
    {
        start("MAIN");
        for (int i = 0; i < 400; i++) {
            char name[8];
            snprintf(name, sizeof name, "f%d", i);
            close(creat(name, 0600));
        }
        for (volatile double x = 1; clock() < CLOCKS_PER_SEC / 4;)
            for (int i = 0; i < 100; i++) {
                TEN(TEN(TEN(x = x * 0.5 + 1;)))
            }
        end("MAIN");
    }
    """


def inner_sector(spool, wanted):
    """The first that lies within a block of this type, and has records after it."""
    at, used = struct.unpack_from("<IQ", spool, 12)
    while at < used:
        kind, size = struct.unpack_from("<II", spool, at)
        sector = at + SECTOR - at % SECTOR
        if kind == wanted and any(spool[sector + SECTOR : at + size]):
            return sector
        at += size
    raise AssertionError(f"no block of type {wanted} is full enough")


def test_a_blank_sector_amid_records_is_reported(work):
    work.run(work.build_c(SOURCE), env={**LATER, "PAT_RT_RATE": "1000"})
    process = work.spools()[0] / "0.process"
    sound = process.read_bytes()
    assert work.run("pat_report", "-f", "csv").stderr == ""
    for kind in SAMPLES, TRANSFERS:
        at = inner_sector(sound, kind)
        process.write_bytes(sound[:at] + bytes(SECTOR) + sound[at + SECTOR :])
        assert "parts of the spool were blank" in work.run("pat_report", "-f", "csv").stderr
    work.run("pat_collect", process.parent)
    assert "parts of the spool were blank" in work.run("pat_report", "exprof.prx").stdout
