#include "libpat-c/core/suppression.h"

#include "libpat-c/core/functions.h"
#include "libpat-c/core/nodes.h"
#include "libpat-c/core/notice.h"
#include "libpat-c/core/recall.h"
#include "libpat-c/core/regions.h"
#include "libpat-c/core/runtime.h"
#include "libpat-c/core/settings.h"
#include "libpat-c/core/storage.h"
#include "libpat-c/store/spool_writer.h"
#include "libpat-c/store/thread_list.h"

#include <string.h>
#include <strings.h>

enum {
    MOST_RULES = 1024,
    LONGEST_SETTING = 16000
};

#define PARKED_SITE ((uint64_t)1 << 63)

/* A name is kept as a label's text. */
static struct rule {
    const struct spool_region *subject;
    bool is_suppressed;
} rules[MOST_RULES];
static size_t rule_count;

uint32_t suppression_changes;

static bool fits(const struct spool_region *subject, const struct spool_region *region)
{
    return subject == region ||
           (subject->kind == SPOOL_KIND_LABEL && region->kind >= 0 && subject->name_length == region->name_length &&
            strncasecmp(subject->text, region->text, region->name_length) == 0);
}

uint16_t suppression_flags(const struct spool_region *region)
{
    for (size_t i = 0, count = ACQUIRE(rule_count); i < count; i++) {
        if (LOAD(rules[i].is_suppressed) && fits(rules[i].subject, region))
            return NODE_SUPPRESSED | NODE_MUTED;
    }
    return 0;
}

void suppression_follow(struct thread *thread)
{
    thread->suppression_changes = ACQUIRE(suppression_changes);
    for (struct node_walk walk = {0}; nodes_walk(thread, &walk);) {
        struct spool_node *node = walk.node;
        if (node->region == NULL || node_is_library_call(node))
            continue;
        bool must_park = (suppression_flags(node->region) ^ node->flags) & NODE_SUPPRESSED;
        if (must_park != ((node->flags & NODE_PARKED) != 0)) {
            node->flags ^= NODE_PARKED;
            node->site.lengths ^= PARKED_SITE;
        }
    }
}

static bool is_same_subject(const struct spool_region *one, const struct spool_region *other)
{
    return one->kind == other->kind && one->name_length == other->name_length &&
           strncasecmp(one->text, other->text, one->name_length) == 0;
}

static struct rule *rule_for(const struct spool_region *subject)
{
    struct rule *rule = rules;
    storage_lock();
    while (rule < rules + rule_count && !is_same_subject(rule->subject, subject))
        rule++;
    if (rule == rules + rule_count && rule_count < MOST_RULES) {
        rule->subject = subject;
        RELEASE(rule_count, rule_count + 1);
    }
    storage_unlock();
    return rule < rules + MOST_RULES ? rule : NULL;
}

static bool apply_and_leave(struct thread *thread, const struct spool_region *subject, enum wish wish)
{
    static bool warned;
    struct rule *rule = subject ? rule_for(subject) : NULL;
    bool was_recorded = rule == NULL || !LOAD(rule->is_suppressed);
    if (rule == NULL && !__atomic_exchange_n(&warned, true, __ATOMIC_RELAXED))
        notice("warning: PAT_trace_function has room for %d routines, so further ones stay recorded", MOST_RULES);
    if (rule != NULL && wish == (was_recorded ? WISH_OFF : WISH_ON)) {
        STORE(rule->is_suppressed, was_recorded);
        __atomic_fetch_add(&suppression_changes, 1, __ATOMIC_RELEASE);
        recall_other_threads();
    }
    runtime_leave(thread);
    return was_recorded;
}

bool suppression_of_function(const void *function, enum wish wish)
{
    struct thread *thread = runtime_enter();
    return thread != NULL && apply_and_leave(thread, function_region(function), wish);
}

bool suppression_of_name(const char *name, enum wish wish)
{
    struct thread *thread = runtime_enter();
    struct spool_site text = {.name = name, .file = "", .lengths = (uint32_t)strlen(name)};
    return thread != NULL && apply_and_leave(thread, region_for(&text, SPOOL_KIND_LABEL), wish);
}

static void pass_on(const char *variable, bool is_sound, const char *form)
{
    const char *value = setting_text(variable);
    if (is_sound && strlen(value) <= LONGEST_SETTING)
        spool_add_fact(variable, value);
    else
        notice("warning: %s=%.200s is ignored; give %s, in at most %d bytes", variable, value, form, LONGEST_SETTING);
}

void suppression_start(void)
{
    const char *names = setting_text("PAT_RT_FUNCTION_LIMITS"), *threads = setting_text("PAT_RT_RECORD_SSP");
    if (names != NULL)
        pass_on("PAT_RT_FUNCTION_LIMITS", true, "names with commas between them");
    if (threads != NULL && strcasecmp(threads, "all") != 0)
        pass_on("PAT_RT_RECORD_SSP", thread_list_search(threads, 0) != THREAD_LIST_BAD, "threads such as 0,2-3");
}
