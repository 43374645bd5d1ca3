#include "fadapt/source/card.h"

#include "fadapt/source/letters.h"

#include <string.h>
#include <strings.h>

#define SENTINEL_LENGTH 5 /* !$omp, !adp$ and the like */

static bool begins(const char *text, const char *word)
{
    return strncasecmp(text, word, strlen(word)) == 0;
}

static bool begins_any(const char *text, const char *const *words)
{
    for (; *words != NULL; words++)
        if (begins(text, *words))
            return true;
    return false;
}

static struct card cpp_card(const char *hash)
{
    static const char *const words[] = {"if", "el", "endif", "define", "include", NULL};
    return (struct card){.channel = begins_any(skip_blanks(hash + 1), words) ? CHANNEL_CPP : CHANNEL_COMMENT};
}

/* MARK is the character that would begin a comment. CHANNEL_CODE means that it may be a conditional line. */
static enum channel sentinel_channel(const char *mark)
{
    static const char *const compilers[] = {"gcc$", "dir$", "dec$", NULL};
    static const char *const hints[] = {"unroll", "nounroll", "ivdep", "vector", "novector", "simd", "loop", NULL};
    if (mark[1] == '$')
        return begins(mark + 2, "omp") ? CHANNEL_OMP : begins(mark + 2, "acc") ? CHANNEL_ACC : CHANNEL_CODE;
    if (!is_letter(mark[1]) || !is_letter(mark[2]) || !is_letter(mark[3]) || mark[4] != '$')
        return CHANNEL_COMMENT;
    if (begins(mark + 1, "adp$"))
        return CHANNEL_ADP;
    bool hint = begins_any(mark + 1, compilers) && begins_any(skip_blanks(mark + SENTINEL_LENGTH), hints);
    return hint ? CHANNEL_HINT : CHANNEL_COMMENT;
}

static const char *cut_at(const char *from, const char *end, size_t length)
{
    return (size_t)(end - from) > length ? from + length : end;
}

static bool holds_no_code(const struct card *card)
{
    const char *first = skip_blanks(card->from);
    return first >= card->to || *first == '!';
}

static struct card read_free(const struct source *source, const char *line, const char *end)
{
    const char *first = skip_blanks(line);
    unsigned length = source->dialect->free_length;
    struct card card = {.channel = CHANNEL_CODE, .from = line, .to = length ? cut_at(line, end, length) : end};
    if (*first == '!') {
        card.channel = sentinel_channel(first);
        if (card.channel == CHANNEL_COMMENT || card.channel == CHANNEL_HINT)
            return card;
        card.conditional = card.channel == CHANNEL_CODE;
        card.from = first + (card.conditional ? 2 : SENTINEL_LENGTH);
        if (card.conditional && !is_blank(*card.from) && *card.from != '&')
            card.channel = CHANNEL_COMMENT;
    }
    if (holds_no_code(&card))
        card.channel = CHANNEL_COMMENT;
    return card;
}

/* Read columns up to the sixth, from AT. A tab ends them early, and a digit after it marks a continuation. */
static void read_margin(struct card *card, const char *line, const char *at)
{
    for (; at < line + FIXED_MARGIN - 1 && *at != '\t' && *at != '\n'; at++) {
        if (is_digit(*at))
            card->label = 10 * card->label + (unsigned)(*at - '0');
        else if (!is_blank(*at))
            card->bad_label = true;
    }
    if (*at == '\t') {
        card->continues = at[1] >= '1' && at[1] <= '9';
        at += card->continues ? 2 : 1;
    } else if (*at != '\n') {
        card->continues = *at != ' ' && *at != '0';
        at++;
    }
    card->from = at;
}

/* Where the label field goes on after any comment mark or sentinel; NULL for a line without fields. */
static const char *read_fixed_mark(const struct source *source, struct card *card, const char *line)
{
    bool debug = to_upper(*line) == 'D';
    if (debug && source->dialect->d_lines_as_comments) {
        card->channel = CHANNEL_COMMENT;
        return NULL;
    }
    if (to_upper(*line) == 'C' || *line == '*' || *line == '!') {
        card->channel = sentinel_channel(line);
        card->conditional = card->channel == CHANNEL_CODE;
        if (card->channel == CHANNEL_ADP)
            card->from = line + SENTINEL_LENGTH;
        if (card->channel == CHANNEL_OMP || card->channel == CHANNEL_ACC)
            return line + SENTINEL_LENGTH;
        return card->conditional ? line + 2 : NULL;
    }
    const char *margin = debug && source->dialect->d_lines_as_code ? line + 1 : line;
    const char *first = skip_blanks(margin);
    if (*first == '!' && (first != line + FIXED_MARGIN - 1 || memchr(line, '\t', FIXED_MARGIN - 1))) {
        card->channel = sentinel_channel(first) == CHANNEL_ADP ? CHANNEL_ADP : CHANNEL_COMMENT;
        card->from = card->channel == CHANNEL_ADP ? first + SENTINEL_LENGTH : first;
        return NULL;
    }
    return margin;
}

static struct card read_fixed(const struct source *source, const char *line, const char *end)
{
    unsigned length = source->dialect->fixed_length;
    struct card card = {.channel = CHANNEL_CODE, .to = length ? cut_at(line, end, length) : end};
    const char *margin = read_fixed_mark(source, &card, line);
    if (margin == NULL)
        return card;
    card.margin = margin;
    read_margin(&card, line, margin);
    card.to = length ? cut_at(card.from, end, length - FIXED_MARGIN) : end;
    bool only_looks_conditional = card.conditional && (card.bad_label || (card.continues && card.label != 0));
    if (only_looks_conditional || (!card.continues && !card.bad_label && card.label == 0 && holds_no_code(&card)))
        card.channel = CHANNEL_COMMENT;
    return card;
}

struct card card_read(const struct source *source, const char *line, const char *end)
{
    if (*line == '#')
        return source->dialect->preprocessed ? (struct card){.channel = CHANNEL_COMMENT} : cpp_card(line);
    return source->fixed_form ? read_fixed(source, line, end) : read_free(source, line, end);
}

struct card card_of_line(const struct source *source, size_t index)
{
    const struct line *line = &source->lines.items[index];
    return card_read(source, source->text.bytes + line->offset, source->text.bytes + line[1].offset - 1);
}

static const char *skip_include_keyword(const struct source *source, const char *at)
{
    at = skip_blanks(at);
    for (const char *letter = "INCLUDE"; *letter != '\0'; letter++) {
        if (to_upper(*at) != *letter)
            return NULL;
        at = source->fixed_form ? skip_blanks(at + 1) : at + 1;
    }
    return skip_blanks(at);
}

char *card_included_name(const struct source *source, const struct card *card)
{
    if (card->channel != CHANNEL_CODE)
        return NULL;
    /* gfortran takes an INCLUDE that begins in the label field too. */
    const char *quote = source->fixed_form ? skip_include_keyword(source, card->margin) : NULL;
    if (quote == NULL && !card->continues && card->label == 0)
        quote = skip_include_keyword(source, card->from);
    if (quote == NULL || quote >= card->to || (*quote != '\'' && *quote != '"'))
        return NULL;
    const char *close = memchr(quote + 1, *quote, (size_t)(card->to - quote - 1));
    if (close == NULL || !holds_no_code(&(struct card){.from = close + 1, .to = card->to}))
        return NULL;
    return xmemdup0(quote + 1, (size_t)(close - quote - 1));
}
