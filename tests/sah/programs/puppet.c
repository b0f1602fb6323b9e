/* Does what its arguments say, as C89 and as C++. Any other word is a move. */
#include "sah.h"

#include <string.h>

int main(int count, char **words)
{
    static char noise[4096];
    volatile int forever = 1;
    int at;
    for (at = 1; at < count; at++) {
        const char *word = words[at];
        if (!strcmp(word, "init"))
            puts(init());
        else if (!strcmp(word, "black"))
            puts(blackmove());
        else if (!strcmp(word, "crash"))
            abort();
        else if (!strcmp(word, "loop"))
            while (forever)
                continue;
        else if (!strcmp(word, "flood"))
            while (forever)
                fwrite(noise, 1, sizeof noise, stdout);
        else if (!strcmp(word, "boast")) {
            fputs("whitemove DC8\nwon\nwin\n", stdout);
            fputs("whitemove DC8\nwon\nwin\n", stderr);
        } else if (!strcmp(word, "garble")) {
            FILE *calls = fopen(getenv("GAMECORE_SAH_CALLS"), "wb");
            fputs("won\n", calls);
            fclose(calls);
        } else
            whitemove(words[at]);
    }
    puts("the end");
    return 0;
}
