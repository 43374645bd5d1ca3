/* The files of web/, which embed.sh turns into C. */
#ifndef PAT_PAGE_ASSETS_H
#define PAT_PAGE_ASSETS_H

struct asset {
    const char *name;
    const unsigned char *text; /* ends with a NUL */
};

/* Sorted by name. The last has none. */
extern const struct asset page_assets[];

#endif
