"""What the tests of fadapt share."""

import re

EVERY_KIND = [f"-prof:{kind}" for kind in ("OMP", "LOOP", "CALL", "IO", "BRANCH")]
STRICT = ["-pedantic", "-Wall", "-Wextra", "-Wimplicit-interface", "-Wimplicit-procedure", "-Werror"]
INNER_REGION = re.compile(r".*_([a-z]+)_(\d+)")


def marked_counts(source):
    """What comments like `! loop=2 call=6` expect of the regions that begin on their line, by word and line."""
    return {
        (word, number): int(count)
        for number, line in enumerate(source.read_text("latin-1").splitlines(), 1)
        for comment in re.findall(r"! ((?:[a-z]+=\d+ ?)+)$", line)
        for word, count in (item.split("=") for item in comment.split())
    }


def inner_counts(work):
    """The counts of the regions named like SOLVE_loop_42, by word and line."""
    matches = ((INNER_REGION.fullmatch(name), count) for name, count in work.calls().items())
    return {(match[1], int(match[2])): count for match, count in matches if match}


def measure_quietly(work, source, *flags, **options):
    """Like work.measure(), and every region must close properly."""
    done = work.measure(source, *flags, **options)
    assert done.stderr == ""
    return done


def instrumented(work, source, *options):
    """fadapt's output and its messages."""
    done = work.run("fadapt", *options, "-o", "-", source)
    return done.stdout, done.stderr
