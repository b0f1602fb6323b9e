/* A solution of Sah from the statement alone, in C89. It works backwards from the mates.
 *
 *     cc -O2 -I"$(gamecore sah include)" examples/sah.c -o sah
 *     gamecore sah judge -- ./sah
 *
 * Squares are 0 (A1) to 63 (H8), and tables are indexed [white king][queen][black king].
 */
#include <stdlib.h>

#include "sah.h"

static char touch[64][64];         /* the squares are the same or adjacent */
static int steps[64][9];           /* a king's moves, ended by -1 */
static char seen[64][64][64];      /* the queen attacks the third square */
static char escapes[64][64][64];   /* Black's moves that are not yet known to lose */
static char best[64][64][64][4];   /* White's move, once one is known to win */
static char lost[64 * 64 * 64][3]; /* Black to move and lost, shortest mate first */
static long lost_count;

static void learn_moves(void)
{
    int from, to, king, count, way, file, rank;
    for (from = 0; from < 64; from++) {
        for (count = to = 0; to < 64; to++) {
            touch[from][to] = abs(from % 8 - to % 8) < 2 && abs(from / 8 - to / 8) < 2;
            if (touch[from][to] && to != from)
                steps[from][count++] = to;
        }
        steps[from][count] = -1;
        for (king = 0; king < 64; king++)
            for (way = 0; way < count; way++)
                for (file = from % 8, rank = from / 8;;) {
                    file += steps[from][way] % 8 - from % 8;
                    rank += steps[from][way] / 8 - from / 8;
                    if (file < 0 || file > 7 || rank < 0 || rank > 7 || 8 * rank + file == king)
                        break;
                    seen[king][from][8 * rank + file] = 1;
                }
    }
}

static void black_loses(int king, int queen, int black)
{
    lost[lost_count][0] = (char)king;
    lost[lost_count][1] = (char)queen;
    lost[lost_count++][2] = (char)black;
}

static void find_mates(void)
{
    int king, queen, black, *to;
    for (king = 0; king < 64; king++)
        for (queen = 0; queen < 64; queen++)
            for (black = 0; black < 64; black++) {
                if (queen == king || queen == black || touch[king][black])
                    continue;
                for (to = steps[black]; *to >= 0; to++)
                    if (!touch[king][*to] && !seen[king][queen][*to])
                        escapes[king][queen][black]++;
                if (!escapes[king][queen][black] && seen[king][queen][black])
                    black_loses(king, queen, black);
            }
}

/* White wins here by moving `piece` to `to`, unless the position is illegal or already won. */
static void white_wins(int king, int queen, int black, char piece, int to)
{
    char *move = best[king][queen][black];
    int *from;
    if (move[0] || queen == king || queen == black || touch[king][black] ||
        seen[king][queen][black])
        return;
    move[0] = piece;
    move[1] = (char)('A' + to % 8);
    move[2] = (char)('1' + to / 8);
    for (from = steps[black]; *from >= 0; from++)
        if (*from != queen && !touch[king][*from] && --escapes[king][queen][*from] == 0)
            black_loses(king, queen, *from);
}

static void take_back(int king, int queen, int black)
{
    int from, *step;
    for (step = steps[king]; *step >= 0; step++)
        white_wins(*step, queen, black, 'R', king);
    for (from = 0; from < 64; from++)
        if (seen[king][queen][from])
            white_wins(king, from, black, 'D', queen);
}

static int square_of(const char *move)
{
    return move[1] - 'A' + 8 * (move[2] - '1');
}

int main(void)
{
    char *start = init(), *move;
    int king = square_of(start), queen = square_of(start + 3), black = square_of(start + 6);
    long next;
    learn_moves();
    find_mates();
    for (next = 0; !best[king][queen][black][0]; next++)
        take_back(lost[next][0], lost[next][1], lost[next][2]);
    for (;;) {
        move = best[king][queen][black];
        whitemove(move);
        if (move[0] == 'R')
            king = square_of(move);
        else
            queen = square_of(move);
        black = square_of(blackmove());
    }
}
