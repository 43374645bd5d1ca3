#include "rif/base/path.h"

#include "rif/base/memory.h"
#include "rif/base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool path_is_program(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    errno = S_ISDIR(status.st_mode) ? EISDIR : EACCES;
    return S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool path_leads_to(const char *path, const char *real_path)
{
    char *real = realpath(path, NULL);
    bool same = real != NULL && strcmp(real, real_path) == 0;
    free(real);
    return same;
}

char *path_search(const char *name, const char *shunned)
{
    for (const char *folder = getenv("PATH") ?: "/bin:/usr/bin";; folder++) {
        int length = (int)strcspn(folder, ":");
        char *path = xasprintf("%.*s/%s", length ? length : 1, length ? folder : ".", name);
        if (path_is_program(path) && (shunned == NULL || !path_leads_to(path, shunned)))
            return path;
        free(path);
        folder += length;
        if (*folder == '\0')
            return NULL;
    }
}

const char *temporary_folder(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen != NULL && *chosen != '\0' ? chosen : "/tmp";
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (slash == NULL)
        return xstrdup(".");
    return xmemdup0(path, slash == path ? 1 : (size_t)(slash - path));
}

/* Resolve as much of PATH as exists. */
static char *resolve(const char *path)
{
    for (size_t length = strlen(path);;) {
        char *head = length > 0 ? xmemdup0(path, length) : xstrdup(path[0] == '/' ? "/" : ".");
        char *real = realpath(head, NULL);
        free(head);
        if (real != NULL) {
            const char *rest = path + length + strspn(path + length, "/");
            char *whole = xasprintf("%s%s%s", real, *rest == '\0' || ends_with(real, "/") ? "" : "/", rest);
            free(real);
            return whole;
        }
        if (length == 0)
            return xstrdup(path);
        const char *slash = memrchr(path, '/', length);
        length = slash ? (size_t)(slash - path) : 0;
    }
}

char *path_seen_from(const char *folder, const char *path)
{
    char *real = resolve(path);
    size_t shared = 0;
    for (size_t i = 0; real[i] != '\0'; i++) {
        if (real[i] == '/' && (folder[i] == '/' || folder[i] == '\0'))
            shared = i;
        if (real[i] != folder[i])
            break;
    }
    if (shared == 0)
        return real;
    struct text relative = {0};
    for (const char *c = folder + shared; *c != '\0'; c++)
        if (*c == '/')
            text_add_string(&relative, "../");
    text_add_string(&relative, real + shared + 1);
    free(real);
    return text_take(&relative);
}
