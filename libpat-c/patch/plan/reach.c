#include "libpat-c/patch/plan/reach.h"

#include "rif/base/path.h"

#include <fnmatch.h>
#include <gelf.h>
#include <string.h>

static bool is_like_any(const char *name, const char *const *patterns)
{
    while (*patterns != NULL && fnmatch(*patterns, name, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

static enum reach reach_by_name(const struct program *library)
{
    static const char *const barred[] = {
        "ld-*",         "libc[.-]*",      "libdl[.-]*",  "librt[.-]*",      "libpthread*", "libgcc_s.*",
        "libunwind*",   "lib[ahlt]san.*", "libubsan.*",  "libgomp.*",       "libmpi[._]*", "libmpich*",
        "libmpifort.*", "libpapi.*",      "libpat.*",    "libpatf.*",       "libpatmpi.*", "libpatpatch.*",
        "libpatheap.*", "libpatomp.*",    "libpatsys.*", "libpatpthread.*", NULL};
    static const char *const compilers[] = {"libgfortran.*", "libquadmath.*", "libm[.-]*", "libmvec[.-]*",
                                            "libstdc++.*",   "libatomic.*",   NULL};
    const char *name = path_base(library->path);
    if (library->object.elf == NULL || is_like_any(name, barred))
        return REACH_NONE;
    return is_like_any(name, compilers) ? REACH_BY_NAME : REACH_ALL;
}

static bool needs(const struct program *object, const struct program *library)
{
    Elf *elf = object->object.elf;
    GElf_Shdr about;
    for (Elf_Scn *section = NULL; elf != NULL && (section = elf_nextscn(elf, section)) != NULL;) {
        Elf_Data *data =
            gelf_getshdr(section, &about) && about.sh_type == SHT_DYNAMIC ? elf_getdata(section, NULL) : NULL;
        GElf_Dyn entry;
        for (int i = 0; data != NULL && gelf_getdyn(data, i, &entry) != NULL; i++) {
            const char *name = entry.d_tag == DT_NEEDED ? elf_strptr(elf, about.sh_link, entry.d_un.d_val) : NULL;
            if (name != NULL && strcmp(path_base(name), path_base(library->path)) == 0)
                return true;
        }
    }
    return false;
}

/* One that no object needs was preloaded. */
static bool is_wanted(const struct program *objects, size_t count, const enum reach *reach, size_t library)
{
    bool is_needed = false;
    for (size_t i = 0; i < count; i++) {
        if (!needs(&objects[i], &objects[library]))
            continue;
        if (reach[i] != REACH_NONE)
            return true;
        is_needed = true;
    }
    return !is_needed;
}

enum reach *reach_of(const struct program *objects, size_t count)
{
    enum reach *reach = xcalloc(count, sizeof *reach);
    reach[0] = REACH_ALL;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 1; i < count; i++) {
            if (reach[i] == REACH_NONE && is_wanted(objects, count, reach, i)) {
                reach[i] = reach_by_name(&objects[i]);
                has_grown |= reach[i] != REACH_NONE;
            }
        }
    }
    return reach;
}
