/* Asks libgtb about rows of squares, so that the loop runs in C. */
#include <gtb-probe.h>
#include <stdint.h>
#include <string.h>

enum { UNANSWERED = 999 };

void open_tables(const char *folder, size_t cache_bytes) {
    tb_init(0, tb_CP4, tbpaths_add(tbpaths_init(), folder));
    tbcache_init(cache_bytes, 0);
}

void close_tables(void) {
    tbcache_done();
    tb_done();
}

/* `men` has a FEN letter for each column. Outcomes are for the side to move. */
void probe_rows(const char *men, const uint8_t *rows, size_t count, int white_to_move,
                int16_t *outcomes, int16_t *plies) {
    static const char kinds[] = " pnbrqk";
    unsigned squares[2][8], *columns[8], used[2] = {0, 0};
    unsigned char pieces[2][8] = {{tb_NOPIECE}};
    size_t width = strlen(men);
    for (size_t column = 0; column < width; column++) {
        int black = men[column] >= 'a';
        pieces[black][used[black]] = (unsigned char)(strchr(kinds, men[column] | 32) - kinds);
        columns[column] = &squares[black][used[black]++];
    }
    squares[0][used[0]] = squares[1][used[1]] = tb_NOSQUARE;
    for (size_t row = 0; row < count; row++) {
        unsigned result = tb_UNKNOWN, depth = 0;
        for (size_t column = 0; column < width; column++) *columns[column] = *rows++;
        int found = tb_probe_hard(!white_to_move, tb_NOSQUARE, tb_NOCASTLE, squares[0], squares[1],
                                  pieces[0], pieces[1], &result, &depth);
        if (!found || result > tb_BMATE)
            outcomes[row] = UNANSWERED;
        else
            outcomes[row] = result == tb_DRAW ? 0 : (result == tb_WMATE) == white_to_move ? 1 : -1;
        plies[row] = result == tb_DRAW ? -1 : (int16_t)depth;
    }
}
