/* A list of threads as users write it: 0,2-3. */
#ifndef PAT_STORE_THREAD_LIST_H
#define PAT_STORE_THREAD_LIST_H

#include <stdlib.h>
#include <string.h>

enum thread_list_answer {
    THREAD_LIST_BAD,
    THREAD_LISTED,
    THREAD_NOT_LISTED
};

static inline enum thread_list_answer thread_list_search(const char *list, unsigned long number)
{
    enum thread_list_answer answer = THREAD_NOT_LISTED;
    for (char *rest = NULL;; list = rest + 1) {
        list += strspn(list, " \t");
        if (*list < '0' || *list > '9')
            return THREAD_LIST_BAD;
        unsigned long first = strtoul(list, &rest, 10), last = first;
        if (rest[0] == '-' && rest[1] >= '0' && rest[1] <= '9')
            last = strtoul(rest + 1, &rest, 10);
        rest += strspn(rest, " \t\r\n");
        answer = first <= number && number <= last ? THREAD_LISTED : answer;
        if (last < first || *rest != ',')
            return last < first || *rest != '\0' ? THREAD_LIST_BAD : answer;
    }
}

#endif
