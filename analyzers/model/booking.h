/* Which site gets what of a thread's rows. Whatever the keys, each call, second, sample and byte is booked once. */
#ifndef PAT_MODEL_BOOKING_H
#define PAT_MODEL_BOOKING_H

#include "analyzers/model/tally.h"

void book_thread(struct tally *tally, const struct model_thread *thread);

#endif
