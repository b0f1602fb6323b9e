/* Times init and 30 moves of each side, from RA1DB2RE6, and prints the seconds. */
#define _POSIX_C_SOURCE 199309L
#include <time.h>

#include "sah.h"

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(void)
{
    double start = now();
    int move;
    init();
    /* The king steps to and fro behind its queen, and Black has the rest of the board. */
    for (move = 0; move < 30; move++) {
        whitemove(move % 2 ? "RA1" : "RA2");
        blackmove();
    }
    printf("%.9f\n", now() - start);
    return 0;
}
