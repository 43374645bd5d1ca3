#include "fadapt/source/sentence.h"

#include "fadapt/source/letters.h"

#include <string.h>

struct joiner {
    struct script *script;
    const struct source *source;
    struct sentinels sentinels;

    bool open; /* CURRENT has begun */
    struct sentence current;
    bool awaits_more;    /* free form: the last line ended with an ampersand */
    bool on_conditional; /* the line being read is behind !$ */
    bool seen_conditional, seen_plain;
    uint32_t line_end; /* the offset after the last line read */
    char quote;
    unsigned hollerith; /* bytes still to come */
    bool after_blank;

    /* For the next sentence: */
    bool follows_semicolon, follows_cpp_line, follows_hint;
    uint32_t hint;
};

static uint32_t offset_of(const struct joiner *joiner, const char *at)
{
    return (uint32_t)(at - joiner->source->text.bytes);
}

static void reserve(struct script *script, size_t more)
{
    if (script->text.count + more <= script->text.capacity)
        return;
    ARRAY_RESERVE(script->text, script->text.count + more);
    script->origins = xreallocarray(script->origins, script->text.capacity, sizeof *script->origins);
}

static void put(struct joiner *joiner, char c, uint32_t origin)
{
    struct script *script = joiner->script;
    script->origins[script->text.count] = origin | (joiner->after_blank ? ORIGIN_AFTER_BLANK : 0);
    script->text.items[script->text.count++] = c;
    joiner->after_blank = false;
    joiner->seen_conditional |= joiner->on_conditional;
    joiner->seen_plain |= !joiner->on_conditional;
}

static void begin(struct joiner *joiner, enum channel channel, uint32_t start)
{
    joiner->current = (struct sentence){.lead = joiner->follows_hint ? joiner->hint : start,
                                        .start = start,
                                        .text = (uint32_t)joiner->script->text.count,
                                        .channel = channel,
                                        .after_semicolon = joiner->follows_semicolon,
                                        .after_cpp_line = joiner->follows_cpp_line};
    joiner->open = true;
    joiner->follows_hint = joiner->follows_semicolon = joiner->follows_cpp_line = false;
    joiner->seen_conditional = joiner->seen_plain = false;
    /* The sentence before this one no longer has its last line to itself. */
    if (joiner->current.after_semicolon) {
        struct sentence *before = &ARRAY_LAST(joiner->script->sentences);
        before->end = script_origin(joiner->script, joiner->script->text.items + before->text + before->length);
    }
}

static void take_free_label(struct joiner *joiner, struct sentence *sentence)
{
    const char *text = joiner->script->text.items + sentence->text;
    uint32_t digits = (uint32_t)(skip_digits(text) - text);
    if (digits == 0)
        return;
    unsigned long label = strtoul(text, NULL, 10);
    if (label == 0 || label > LABEL_MOST || digits == sentence->length) {
        sentence->malformed = true;
        return;
    }
    sentence->label = (uint32_t)label;
    sentence->text += digits;
    sentence->length -= digits;
}

/* The NUL's origin is the byte after the sentence's last. */
static void finish(struct joiner *joiner)
{
    if (!joiner->open)
        return;
    struct script *script = joiner->script;
    struct sentence *sentence = &joiner->current;
    sentence->length = (uint32_t)script->text.count - sentence->text;
    sentence->end = joiner->line_end;
    sentence->conditional = joiner->seen_conditional && !joiner->seen_plain;
    sentence->partly_conditional = joiner->seen_conditional && joiner->seen_plain;
    sentence->malformed |= joiner->quote != 0;
    uint32_t after = sentence->length ? script_origin(script, &ARRAY_LAST(script->text)) + 1 : sentence->start;
    reserve(script, 1);
    put(joiner, '\0', after);
    if (!joiner->source->fixed_form && sentence->channel == CHANNEL_CODE)
        take_free_label(joiner, sentence);
    ARRAY_PUSH(script->sentences, *sentence);
    joiner->open = false;
    joiner->quote = 0;
    joiner->hollerith = 0;
}

/* Whether the text from FIRST up to DIGITS could be followed by a constant, rather than by a length or a label. */
static bool precedes_constant(const char *first, const char *digits)
{
    if (digits == first)
        return false;
    const char *keyword = skip_digits(first);
    if (digits - keyword >= (ptrdiff_t)strlen("FORMAT(") && strncmp(keyword, "FORMAT(", strlen("FORMAT(")) == 0)
        return true;
    if (digits[-1] != '*')
        return strchr("([,/=+-.<>", digits[-1]) != NULL;
    while (is_letter(*keyword))
        keyword++;
    return keyword != digits - 1;
}

/* An H comes next: the length of the Hollerith constant that it begins, or 0. */
static unsigned hollerith_length(const struct joiner *joiner)
{
    const char *first = joiner->script->text.items + joiner->current.text;
    const char *end = joiner->script->text.items + joiner->script->text.count;
    unsigned length = 0;
    const char *digits = end;
    for (unsigned scale = 1; digits > first && is_digit(digits[-1]) && scale <= LABEL_MOST; scale *= 10) {
        length += scale * (unsigned)(*--digits - '0');
        if (!joiner->source->fixed_form && script_after_blank(joiner->script, digits))
            break;
    }
    return length > 0 && joiner->current.channel == CHANNEL_CODE && precedes_constant(first, digits) ? length : 0;
}

static bool ends_free_line(const struct joiner *joiner, const char *at, const char *to)
{
    if (*at != '&' || joiner->source->fixed_form)
        return false;
    const char *next = skip_blanks(at + 1);
    return next >= to || (*next == '!' && joiner->quote == 0);
}

/* Returns the last byte taken. */
static const char *take_quoted(struct joiner *joiner, const char *at, const char *to)
{
    put(joiner, QUOTED, offset_of(joiner, at));
    if (joiner->hollerith > 0)
        joiner->hollerith--;
    else if (*at == joiner->quote)
        joiner->quote = 0;
    else if (*at == '\\' && joiner->source->dialect->backslash && at + 1 < to)
        put(joiner, QUOTED, offset_of(joiner, ++at));
    return at;
}

static void take_plain(struct joiner *joiner, const char *at)
{
    if (!joiner->open)
        begin(joiner, CHANNEL_CODE, offset_of(joiner, at));
    char c = to_upper(*at);
    if (c == '\'' || c == '"') {
        joiner->quote = c;
        c = QUOTED;
    } else if (c == 'H') {
        joiner->hollerith = hollerith_length(joiner);
    }
    put(joiner, c, offset_of(joiner, at));
}

static void take_semicolon(struct joiner *joiner)
{
    if (joiner->open && joiner->script->text.count > joiner->current.text) {
        finish(joiner);
        joiner->follows_semicolon = true;
    }
}

static void take_text(struct joiner *joiner, const char *at, const char *to)
{
    joiner->awaits_more = false;
    for (; at < to && !joiner->awaits_more; at++) {
        if (ends_free_line(joiner, at, to))
            joiner->awaits_more = true;
        else if (joiner->quote != 0 || joiner->hollerith > 0)
            at = take_quoted(joiner, at, to);
        else if (is_blank(*at))
            joiner->after_blank = true;
        else if (*at == '!')
            return;
        else if (*at == ';' && joiner->current.channel == CHANNEL_CODE)
            take_semicolon(joiner);
        else
            take_plain(joiner, at);
    }
}

/* A short line of fixed form counts as filled with blanks. */
static void pad_hollerith(struct joiner *joiner, const struct card *card)
{
    unsigned length = joiner->source->dialect->fixed_length;
    if (!joiner->source->fixed_form || length == 0 || joiner->hollerith == 0)
        return;
    unsigned padding = length - FIXED_MARGIN - (unsigned)(card->to - card->from);
    joiner->hollerith -= padding < joiner->hollerith ? padding : joiner->hollerith;
}

static bool continues_sentence(const struct joiner *joiner, const struct card *card)
{
    bool continues = joiner->source->fixed_form ? card->continues : joiner->awaits_more;
    return continues && card->channel == joiner->current.channel;
}

static const char *skip_ampersand(struct joiner *joiner, const char *from)
{
    const char *first = skip_blanks(from);
    if (!joiner->source->fixed_form && *first == '&')
        return first + 1;
    joiner->after_blank |= !joiner->source->fixed_form && joiner->quote == 0;
    return from;
}

static void take_card(struct joiner *joiner, const struct card *card, const struct line *line)
{
    const char *from = card->from;
    if (continues_sentence(joiner, card)) {
        from = skip_ampersand(joiner, from);
    } else {
        joiner->current.malformed |= joiner->awaits_more;
        finish(joiner);
        joiner->follows_semicolon = false;
        begin(joiner, card->channel, line->offset);
        joiner->current.label = card->label;
        joiner->current.malformed = card->continues;
    }
    joiner->current.malformed |= card->bad_label;
    joiner->on_conditional = card->conditional;
    joiner->line_end = line[1].offset;
    reserve(joiner->script, 2 * (size_t)(line[1].offset - line->offset));
    take_text(joiner, from, card->to);
    pad_hollerith(joiner, card);
}

/* In free form, a sentinel without a blank after it counts only on a continuation line. */
static bool is_stray_sentinel(const struct joiner *joiner, const struct card *card)
{
    bool has_sentinel = card->conditional || card->channel == CHANNEL_OMP || card->channel == CHANNEL_ACC;
    return has_sentinel && !joiner->source->fixed_form && !joiner->awaits_more && !is_blank(*card->from);
}

static bool is_heard(const struct joiner *joiner, const struct card *card)
{
    if (is_stray_sentinel(joiner, card))
        return false;
    if (card->channel == CHANNEL_OMP || card->conditional)
        return card->channel != CHANNEL_COMMENT && joiner->sentinels.openmp;
    if (card->channel == CHANNEL_ACC)
        return joiner->sentinels.openacc;
    return card->channel == CHANNEL_CODE || (card->channel == CHANNEL_ADP && joiner->sentinels.adp);
}

/* To the compiler, a directive between the lines of one statement may be just a comment. */
static bool interrupts_statement(const struct joiner *joiner, const struct card *card, size_t index)
{
    const struct source *source = joiner->source;
    if (card->channel == CHANNEL_CODE || card->channel == joiner->current.channel)
        return false;
    if (!source->fixed_form)
        return joiner->awaits_more;
    while (++index < source_line_count(source)) {
        struct card next = card_of_line(source, index);
        if (is_heard(joiner, &next))
            return next.continues && next.channel == joiner->current.channel;
    }
    return false;
}

static void take_line(struct joiner *joiner, size_t index)
{
    const struct line *line = &joiner->source->lines.items[index];
    struct card card = card_of_line(joiner->source, index);
    if (card.channel == CHANNEL_CPP) {
        joiner->follows_cpp_line = true;
    } else if (card.channel == CHANNEL_HINT && !joiner->follows_hint) {
        joiner->follows_hint = true;
        joiner->hint = line->offset;
    } else if (is_heard(joiner, &card) && !interrupts_statement(joiner, &card, index)) {
        joiner->follows_hint &= !continues_sentence(joiner, &card);
        take_card(joiner, &card, line);
    } else if (card.channel == CHANNEL_ADP && joiner->sentinels.adp) {
        report_warning_at(source_place(joiner->source, line->offset),
                          "this directive is ignored: it stands inside a statement; move it above");
    }
}

void script_read(struct script *script, const struct source *source, struct sentinels sentinels)
{
    *script = (struct script){.source = source};
    struct joiner joiner = {.script = script, .source = source, .sentinels = sentinels};
    for (size_t index = 0; index < source_line_count(source); index++)
        take_line(&joiner, index);
    joiner.current.malformed |= joiner.awaits_more;
    finish(&joiner);
}

void script_free(struct script *script)
{
    ARRAY_FREE(script->sentences);
    ARRAY_FREE(script->text);
    free(script->origins);
    script->origins = NULL;
}

void script_spell(const struct script *script, const char *at, const char *end, struct text *spelling)
{
    for (const char *first = at; at < end; at++) {
        if (at > first && script_after_blank(script, at))
            text_add_char(spelling, ' ');
        text_add_char(spelling, script->source->text.bytes[script_origin(script, at)]);
    }
}
