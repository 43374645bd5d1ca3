"""stdio and POSIX I/O: what is counted, and that the program never notices."""

import pytest
from support.io_figures import bytes_by_file, io_rows
from support.workspace import PREFIX

HEAD = """
#include <assert.h>
#include <setjmp.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
"""
SPELLINGS = [["-O0", "-fno-builtin"], ["-O2", "-D_FORTIFY_SOURCE=2", "-D_FILE_OFFSET_BITS=64", "-w"]]


def run(work, text, *flags, **options):
    done = work.run(work.build_c(HEAD + text, *flags), **options)
    assert "PAT" not in done.stderr
    return done


def size(work, name):
    return (work.path / name).stat().st_size


@pytest.mark.parametrize("flags", SPELLINGS)
def test_posix(work, flags):
    source = """
        int main(int count, char **words) {
            char data[64] = "";
            struct iovec parts[] = {{data, 3}, {data, 4}};
            volatile int flags = O_RDONLY, wanted = 10;
            int fd = open("a", O_CREAT | O_RDWR, 0640);
            write(fd, data, 10); writev(fd, parts, 2); pwrite(fd, data, 5, 17); fsync(fd); close(fd);
            fd = open("a", flags);
            read(fd, data, wanted); readv(fd, parts, 2); pread(fd, data, wanted, 20); lseek(fd, 0, SEEK_SET);
            assert(write(fd, data, 1) == -1 && errno == EBADF);
            assert(open("none", O_RDONLY) == -1 && errno == ENOENT);
            assert(open((char *)8, flags) == -1 && errno == EFAULT);
            return 0;
        }
    """
    run(work, source, "-w", *flags)
    moved = dict(
        write=(2, 1, 10), writev=(1, 0, 7), pwrite=(1, 0, 5), read=(1, 0, 10), readv=(1, 0, 7), pread=(1, 0, 2)
    )
    others = dict(open=(2, 0, 0), fsync=(1, 0, 0), close=(1, 0, 0), lseek=(1, 0, 0))
    failed = {("open", "none"): (1, 1, 0), ("open", None): (1, 1, 0)}
    assert io_rows(work) == {(name, "a"): row for name, row in (moved | others).items()} | failed
    assert (work.path / "a").stat().st_mode & 0o707 == 0o600


@pytest.mark.parametrize("flags", SPELLINGS)
def test_stdio(work, flags):
    source = r"""
        int main(void) {
            FILE *file = fopen("a", "w");
            for (int i = 0; i < 3000; i++) {
                fprintf(file, "%d %.1f\n", i, i / 2.0);
                fputs("text\n", file); fwrite("line\n", 1, 5, file); fwrite_unlocked("0123456789", 5, 2, file);
                fputc('a', file); putc('\n', file);
            }
            fclose(file);
            file = fopen("a", "r");
            char text[32], *line = NULL;
            size_t room = 0;
            volatile int ten = 10;
            for (int i = 0, j; i < 3000; i++) {
                double half;
                assert(fscanf(file, "%d %lf\n", &j, &half) == 2 && j == i && half == i / 2.0);
                fgets(text, ten, file); getline(&line, &room, file); fread(text, 1, ten, file);
                assert(fgetc(file) == 'a' && getc(file) == '\n');
            }
            printf("%d\n", 12); puts("abc"); putchar('\n'); dprintf(2, "%d", 1); fflush(NULL);
            char *memory;
            FILE *streams[] = {open_memstream(&memory, &room), fmemopen(text, sizeof text, "w")};
            errno = EDOM;
            for (int i = 0; i < 2; i++)
                fprintf(streams[i], "%d", i), fputc('x', streams[i]);
            return errno != EDOM;
        }
    """
    assert run(work, source, "-w", *flags).stdout == "12\nabc\n\n"
    assert bytes_by_file(work) == {"a": 2 * size(work, "a"), "stdout": 8, "stderr": 1}
    rows = io_rows(work)
    assert rows["fprintf", "a"] == rows["fscanf", "a"] == (3000, 0, size(work, "a") - 3000 * 22)
    assert rows["fputc", "a"] == rows["fgetc", "a"] == (3000, 0, 3000)
    assert work.figures("function", "calls")["fputc"] == 3000


def test_characters_belong_to_their_caller(work):
    source = """
        int main(void) {
            FILE *file = fopen("a", "w");
            for (int i = 0; i < 5000; i++) {
                fputc('a', file);
                start("INNER"); fputc('b', file); fputc('b', file); end("INNER");
            }
            return 0;
        }
    """
    run(work, source)
    assert (io_rows(work)["fputc", "a"], io_rows(work)["INNER/fputc", "a"]) == ((5000, 0, 5000), (10000, 0, 10000))


@pytest.mark.parametrize("flags", SPELLINGS)
def test_characters_that_the_compiler_puts_straight_into_the_buffer(work, flags):
    source = """
        int main(void) {
            FILE *file = fopen("a", "w");
            for (int i = 0; i < 10000; i++) {
                putc_unlocked('a', file);
                if (i % 100 == 0)
                    fputs("bc", file), fputc('d', file);
            }
            fclose(file);
            file = fopen("a", "r");
            while (getc_unlocked(file) != EOF)
                ;
            return 0;
        }
    """
    run(work, source, *flags)
    assert io_rows(work)["putc_unlocked", "a"] == (10000, 0, 10000)
    assert io_rows(work)["getc_unlocked", "a"] == (10301, 0, 10300)
    assert bytes_by_file(work) == {"a": 2 * size(work, "a")}


def test_descriptors_are_followed(work):
    source = """
        int main(void) {
            int saved = dup(1), ends[2], fd = syscall(SYS_openat, AT_FDCWD, "raw", O_CREAT | O_WRONLY, 0600);
            write(7, "1", 1);
            write(fd, "22", 2);
            dup2(fd, 1); write(1, "333", 3);
            dup2(saved, 1); write(1, "4444", 4);
            close(fd); pipe(ends); assert(ends[0] == fd);
            write(ends[1], "55555", 5); read(ends[0], &saved, 1);
            freopen("new", "w", stdout); puts("666666");
            return 0;
        }
    """
    work.run("sh", "-c", work.build_c(HEAD + source, "-w") + " 7>inherited")
    assert bytes_by_file(work) == {"inherited": 1, "raw": 5, "stdout": 4, "pipe": 6, "new": 7}


def test_the_names_of_files_are_bounded(work):
    source = """
        int main(void) {
            for (int i = 0; i < 1200; i++) {
                char name[16];
                sprintf(name, "f%d", i % 1100);
                int fd = creat(name, 0600);
                write(fd, "x", 1); close(fd);
            }
            return 0;
        }
    """
    run(work, source, "-w")
    sums = bytes_by_file(work)
    assert (len(sums), sums["f0"], sums["other files"], sum(sums.values())) == (1001, 2, 100, 1200)


def test_signal_handlers_write_in_the_midst_of_io(work):
    source = """
        static int ticks;
        static volatile int count;
        static void tick(int number) { count++; write(ticks, "x", 1); }
        int main(void) {
            FILE *file = fopen("lines", "w");
            ticks = creat("ticks", 0600);
            write(ticks, "x", 1); fputs("ab", file);
            sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL);
            setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
            while (count < 300)
                fputs("ab", file);
            setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
            return fclose(file);
        }
    """
    run(work, source, "-w", "-fno-builtin")
    sums = bytes_by_file(work)
    assert sums["lines"] == size(work, "lines")
    # A handler that interrupts the runtime's first steps on a path is turned away.
    assert size(work, "ticks") - 5 <= sums["ticks"] <= size(work, "ticks")


def test_a_jump_out_of_a_read_ends_it(work):
    source = """
        static sigjmp_buf back;
        static void give_up(int number) { siglongjmp(back, 1); }
        int main(void) {
            int ends[2];
            pipe(ends);
            signal(SIGALRM, give_up);
            start("MAIN");
            read(-1, ends, 1);
            if (!sigsetjmp(back, 1)) {
                ualarm(50000, 0);
                read(ends[0], ends, 1);
            }
            start("AFTER"); end("AFTER");
            write(1, "x", 1);
            end("MAIN");
            return 0;
        }
    """
    run(work, source, "-w")
    assert set(work.figures("calltree", "calls")) == {"MAIN", "MAIN/read", "MAIN/AFTER", "MAIN/write"}


def test_a_thread_is_cancelled_in_a_read(work):
    source = """
        static int ends[2];
        static void say_goodbye(void *unused) { write(1, "bye", 3); }
        static void *wait_for_input(void *unused) {
            pthread_cleanup_push(say_goodbye, NULL);
            read(ends[0], ends, 1);
            pthread_cleanup_pop(0);
            return NULL;
        }
        int main(void) {
            pthread_t thread;
            void *result;
            pipe(ends);
            pthread_create(&thread, NULL, wait_for_input, NULL);
            pthread_cancel(thread);
            pthread_join(thread, &result);
            return result != PTHREAD_CANCELED;
        }
    """
    assert run(work, source, "-w", "-pthread", "-fexceptions").stdout == "bye"
    assert bytes_by_file(work) == {"stdout": 3}


@pytest.mark.parametrize("call", ["fork()", "vfork()", "syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)"])
def test_a_childs_io_is_not_its_parents(work, call):
    source = """
        int main(void) {
            write(1, "a", 1);
            if (START_CHILD == 0) {
                dup2(creat("child", 0600), 1);
                write(1, "child", 5);
                _exit(0);
            }
            wait(NULL);
            write(1, "b", 1);
            return 0;
        }
    """
    assert run(work, source, "-w", f"-DSTART_CHILD={call}").stdout == "ab"
    assert io_rows(work) == {("write", "stdout"): (2, 0, 2)}


def test_calls_before_the_start_and_after_the_end(work):
    library = r"""
        __attribute__((constructor)) static void first(void) { printf("%d\n", 1); fflush(stdout); write(1, "2\n", 2); }
        __attribute__((destructor)) static void last(void) { printf("%d\n", 4); }
    """
    work.run(
        "gcc",
        "-w",
        "-shared",
        "-fPIC",
        work.write("early.c", "#include <stdio.h>\n#include <unistd.h>\n" + library),
        "-o",
        "early.so",
    )
    source = r"""
        #include <dlfcn.h>
        int main(void) {
            assert(dlerror() == NULL && dlopen("none.so", RTLD_NOW) == NULL);
            fputs(strstr(dlerror(), "none.so") ? "3\n" : "lost\n", stdout);
            return 0;
        }
    """
    work.build_c(HEAD + source)
    for order in (f"./early.so {PREFIX}/lib/libpat.so.0", f"{PREFIX}/lib/libpat.so.0 ./early.so"):
        assert work.run("./measured", env={"LD_PRELOAD": order}).stdout == "1\n2\n3\n4\n"


def test_a_program_with_its_own_read_and_malloc(work):
    source = """
        void *__libc_malloc(size_t);
        void *malloc(size_t size) { write(1, "", 0); return __libc_malloc(size); }
        ssize_t read(int fd, void *data, size_t count) { return fd == 99 ? 42 : syscall(SYS_read, fd, data, count); }
        int main(void) { return printf("%d", (int)read(99, NULL, 0)) != 2; }
    """
    assert run(work, source, "-w").stdout == "42"
    assert bytes_by_file(work) == {"stdout": 2}


def test_pats_own_io_is_not_counted(work):
    done = work.run(work.build_c('int main(void) { start("A"); end("B"); end("A"); return 0; }'))
    assert "warning" in done.stderr
    assert io_rows(work) == {}


def test_the_runtime_needs_no_libgfortran(work):
    assert "libgfortran" not in work.run("ldd", PREFIX / "lib/libpat.so.0").stdout
