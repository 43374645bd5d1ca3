/* A section is its JSON, a NUL and its arrays, deflated and in Base64. An array's bytes are sorted by their place in
 * the number, which brings like bytes together. */
#include "analyzers/page/section.h"

#include "analyzers/export/escape.h"
#include "rif/base/shortage.h"

#include <libdeflate.h>
#include <math.h>
#include <string.h>

enum {
    DEFLATE_LEVEL = 6
};

static const struct {
    const char *name;
    size_t size;
} array_types[] = {[ARRAY_U8] = {"u8", 1},
                   [ARRAY_U16] = {"u16", 2},
                   [ARRAY_U32] = {"u32", 4},
                   [ARRAY_F32] = {"f32", 4},
                   [ARRAY_F64] = {"f64", 8}};

static struct text *start_value(struct section *section, const char *key)
{
    struct text *json = &section->json;
    if (json->length == 0)
        text_add_char(json, '{');
    else if (strchr("{[", json->bytes[json->length - 1]) == NULL)
        text_add_char(json, ',');
    if (key != NULL)
        text_printf(json, "\"%s\":", key);
    return json;
}

void put_text(struct section *section, const char *key, const char *text)
{
    if (text == NULL)
        text_add_string(start_value(section, key), "null");
    else
        add_json_string(start_value(section, key), text);
}

void put_number(struct section *section, const char *key, double number)
{
    if (isfinite(number))
        text_printf(start_value(section, key), "%.17g", number);
    else
        put_text(section, key, NULL);
}

void put_flag(struct section *section, const char *key, bool flag)
{
    text_add_string(start_value(section, key), flag ? "true" : "false");
}

void open_record(struct section *section, const char *key)
{
    text_add_char(start_value(section, key), '{');
}

void close_record(struct section *section)
{
    text_add_char(&section->json, '}');
}

void open_list(struct section *section, const char *key)
{
    text_add_char(start_value(section, key), '[');
}

void close_list(struct section *section)
{
    text_add_char(&section->json, ']');
}

void put_array(struct section *section, const char *key, enum array_type type, const void *items, size_t count)
{
    text_printf(start_value(section, key), "{\"$array\":\"%s\",\"at\":%zu,\"count\":%zu}", array_types[type].name,
                section->arrays.length, count);
    size_t size = array_types[type].size;
    char *plane = xcalloc(count, 1);
    for (size_t place = 0; place < size; place++) {
        for (size_t i = 0; i < count; i++)
            plane[i] = ((const char *)items)[i * size + place];
        text_add(&section->arrays, plane, count);
    }
    free(plane);
}

static void store_number(void *items, size_t index, enum array_type type, double number)
{
    if (type == ARRAY_U8)
        ((uint8_t *)items)[index] = (uint8_t)number;
    else if (type == ARRAY_U16)
        ((uint16_t *)items)[index] = (uint16_t)number;
    else if (type == ARRAY_U32)
        ((uint32_t *)items)[index] = (uint32_t)number;
    else if (type == ARRAY_F32)
        ((float *)items)[index] = (float)number;
    else
        ((double *)items)[index] = number;
}

void put_numbers(struct section *section, const char *key, enum array_type type, number_list *numbers)
{
    void *items = xcalloc(numbers->count, array_types[type].size);
    for (size_t i = 0; i < numbers->count; i++)
        store_number(items, i, type, numbers->items[i]);
    put_array(section, key, type, items, numbers->count);
    free(items);
    ARRAY_FREE(*numbers);
}

void write_base64(FILE *out, const void *bytes, size_t length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned char *next = bytes;
    for (size_t done = 0; done < length; done += 3) {
        size_t taken = length - done < 3 ? length - done : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < taken ? next[done + i] : 0);
        for (size_t i = 0; i < 4; i++)
            fputc_unlocked(i <= taken ? digits[bits >> (18 - 6 * i) & 63] : '=', out);
    }
}

static void write_deflated(FILE *out, const struct text *bytes)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    if (compressor == NULL)
        die_of_memory();
    size_t room = libdeflate_zlib_compress_bound(compressor, bytes->length);
    char *packed = xcalloc(room, 1);
    write_base64(out, packed, libdeflate_zlib_compress(compressor, bytes->bytes, bytes->length, packed, room));
    free(packed);
    libdeflate_free_compressor(compressor);
}

void section_finish(struct section *section, const char *name, FILE *out)
{
    text_add_string(&section->json, section->json.length == 0 ? "{}" : "}");
    text_add_char(&section->json, '\0');
    text_add(&section->json, text_string(&section->arrays), section->arrays.length);
    fprintf(out, "<script type=\"application/octet-stream\" id=\"data-%s\">", name);
    write_deflated(out, &section->json);
    fputs("</script>\n", out);
    section_free(section);
}

void section_free(struct section *section)
{
    text_free(&section->json);
    text_free(&section->arrays);
}
