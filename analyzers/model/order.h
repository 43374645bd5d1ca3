/* For comparison functions. */
#ifndef PAT_MODEL_ORDER_H
#define PAT_MODEL_ORDER_H

/* -1, 0 or 1, for an ascending sort of any two numbers. */
#define ORDER(one, other) (((one) > (other)) - ((one) < (other)))

#endif
