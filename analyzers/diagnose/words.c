#include "analyzers/diagnose/words.h"

#include "analyzers/model/ranks.h"
#include "rif/base/path.h"
#include "rif/base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_CALL_NAMES = 3,
    LONGEST_RANK_LIST = 32
};

const char *words(struct inquiry *inquiry, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    const char *kept = intern_string(&inquiry->diagnosis->strings, text);
    free(text);
    return kept;
}

void say(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sentence = xvasprintf(format, arguments);
    va_end(arguments);
    if (starts_with(sentence, "rank ") || starts_with(sentence, "ranks ") || starts_with(sentence, "all ") ||
        starts_with(sentence, "both ") || starts_with(sentence, "the "))
        *sentence += 'A' - 'a';
    text_printf(text, "%s%s", text->length > 0 ? " " : "", sentence);
    free(sentence);
}

static const char *keep(struct inquiry *inquiry, struct text *text)
{
    const char *kept = words(inquiry, "%s", text_string(text));
    text_free(text);
    return kept;
}

const char *place_words(struct inquiry *inquiry, uint32_t place)
{
    struct source_spot spot = source_spot_of(inquiry->places, place, inquiry->source_path);
    struct text text = {0};
    text_add_string(&text, place_at(inquiry->places, place_in_source(inquiry->places, place))->name);
    if (*spot.file != '\0')
        text_printf(&text, ", %s", path_base(spot.file));
    for (size_t i = 0; *spot.file != '\0' && i < spot.line_count; i++)
        text_printf(&text, "%s%d", i == 0 ? ":" : " or ", spot.lines[i]);
    return keep(inquiry, &text);
}

const char *in_place(struct inquiry *inquiry, uint32_t place)
{
    const struct place_facts *facts = place_at(inquiry->places, place);
    if (place == WHOLE_PROGRAM)
        return "outside MPI";
    if (place_in_source(inquiry->places, place) != place)
        return words(inquiry, "in %s of %s", facts->name, place_words(inquiry, place));
    return words(inquiry, "in %s", place_words(inquiry, place));
}

const char *rank_words(struct inquiry *inquiry, const pe_list *pes)
{
    if (inquiry->model->nodes.count == 1)
        return "the program";
    if (pes->count == inquiry->model->nodes.count)
        return pes->count == 2 ? "both ranks" : words(inquiry, "all %s ranks", grouped((double)pes->count).text);
    struct text text = {0};
    text_add_string(&text, pes->count == 1 ? "rank " : "ranks ");
    spell_pes(pes->items, pes->count, &text);
    if (text.length > LONGEST_RANK_LIST) {
        text_truncate(&text, 0);
        text_printf(&text, "%s of the ranks", grouped((double)pes->count).text);
    }
    return keep(inquiry, &text);
}

const char *ranks_doing(struct inquiry *inquiry, const pe_list *pes, const char *verb)
{
    return words(inquiry, "%s %s%s", rank_words(inquiry, pes), verb, pes->count <= 1 ? "s" : "");
}

const char *on_ranks(struct inquiry *inquiry, const pe_list *pes)
{
    return inquiry->model->nodes.count == 1 ? "" : words(inquiry, " on %s", rank_words(inquiry, pes));
}

const char *amount_words(struct inquiry *inquiry, const struct finding *finding)
{
    double cost = finding->share * inquiry->survey.length * (double)inquiry->model->nodes.count;
    bool is_sum = finding->where.pes.count > 1 || finding->seconds > 1.01 * cost;
    return words(inquiry, "%s%s (%s of the run)", duration(finding->seconds).text, is_sum ? " in all" : "",
                 percentage(finding->share).text);
}

const char *call_words(struct inquiry *inquiry, const struct suspect *suspect)
{
    struct intern names = {0};
    double *seconds = xcalloc(suspect->losses.count, sizeof *seconds);
    ARRAY_FOR(loss, suspect->losses) {
        const char *name = place_at(inquiry->places, loss->place)->name;
        seconds[intern_add(&names, name, strlen(name))] += loss->seconds;
    }
    size_t count = intern_count(&names) < MOST_CALL_NAMES ? intern_count(&names) : MOST_CALL_NAMES;
    struct text text = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t next = greatest_of(seconds, intern_count(&names));
        bool is_last = i + 1 == intern_count(&names);
        text_printf(&text, "%s%s", i == 0 ? "" : is_last ? " and " : ", ", intern_key(&names, next));
        seconds[next] = -1;
    }
    if (count < intern_count(&names))
        text_add_string(&text, " and others");
    free(seconds);
    intern_free(&names);
    return keep(inquiry, &text);
}

size_t say_if_stuck(const struct inquiry *inquiry, const struct suspect *suspect, struct finding *finding)
{
    size_t stuck = 0;
    ARRAY_FOR(thread, inquiry->model->run.threads)
        stuck += thread->open_path != RUN_NONE && suspect->holds[place_of_path(inquiry->places, thread->open_path)];
    if (stuck > 0)
        say(&finding->summary, "%s had not returned when the data ends.", counted(stuck, "call").text);
    return stuck;
}

struct phrase percentage(double fraction)
{
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.*f%%", fraction < 0.0995, 100 * fraction);
    return phrase;
}

struct phrase byte_words(double bytes)
{
    return byte_size((uint64_t)fmin(fmax(bytes, 0), 1e19));
}

struct phrase grouped(double count)
{
    char digits[32];
    int length = snprintf(digits, sizeof digits, "%.0f", fmin(fmax(count, 0), 1e24));
    struct phrase phrase = {""};
    for (int from = 0, to = 0; from < length; from++) {
        if (from > 0 && (length - from) % 3 == 0)
            phrase.text[to++] = ',';
        phrase.text[to++] = digits[from];
    }
    return phrase;
}
