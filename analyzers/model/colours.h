/* The colours of plots and of the timeline: those of Okabe and Ito, which the colour-blind can tell apart. */
#ifndef PAT_MODEL_COLOURS_H
#define PAT_MODEL_COLOURS_H

#include <stdint.h>

enum colour {
    COLOUR_BLUE,
    COLOUR_GREEN,
    COLOUR_SKY,
    COLOUR_YELLOW,
    COLOUR_PURPLE,
    COLOUR_ORANGE,
    COLOUR_RED,
    DISTINCT_COLOURS,
    COLOUR_OTHER = DISTINCT_COLOURS,
    COLOUR_OTHER_WAITING,
    COLOUR_COUNT
};

/* As 0xRRGGBB. */
static inline uint32_t colour_value(uint32_t colour)
{
    static const uint32_t values[COLOUR_COUNT] = {0x0072b2, 0x009e73, 0x56b4e9, 0xf0e442, 0xcc79a7,
                                                  0xe69f00, 0xd55e00, 0xc9cdd2, 0x6b3a2a};
    return values[colour];
}

#endif
