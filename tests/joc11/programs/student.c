/* A contestant's solution by a table of pairs. An argument names a mistake for it to make. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STRIDE 302
#define CELLS (STRIDE * STRIDE)

static const int steps[4] = {-STRIDE, 1, STRIDE, -1};
static const char *mistake = "";
static char grid[CELLS];
static int from_a[CELLS], from_b[CELLS], queue[CELLS], place[CELLS], starts[CELLS];

static int makes(const char *name)
{
    return !strcmp(mistake, name);
}

static int flood(int start, int *distance)
{
    int head, tail = 1, way;
    memset(distance, -1, sizeof from_a);
    distance[queue[0] = start] = 0;
    for (head = 0; head < tail; head++)
        for (way = 0; way < 4; way++) {
            int next = queue[head] + steps[way];
            if (grid[next] > '#' && distance[next] < 0)
                distance[queue[tail++] = next] = distance[queue[head]] + 1;
        }
    return tail;
}

/* The places of a cell's neighbours in the given layer, ended by -1. */
static void moves_of(int cell, int layer, int *moves)
{
    int way;
    for (way = 0; way < 4; way++)
        if (place[cell + steps[way]] >= 0 && from_a[cell + steps[way]] == layer)
            *moves++ = place[cell + steps[way]];
    *moves = -1;
}

static int winner(int a, int b)
{
    static int replies[CELLS][5];
    int reached, distance, kept = 0, layers = 0, width, near, i, j, moves[5], *move, *reply;
    char *caught, *earlier;
    flood(b, from_b);
    reached = flood(a, from_a);
    distance = from_a[b];
    if (distance % 2 || makes("parity"))
        return "BA"[distance % 2];
    if (!makes("stale") || !starts[1])
        memset(place, -1, sizeof place);
    for (i = 0; i < reached; i++)
        if (from_a[queue[i]] + from_b[queue[i]] == distance) {
            if (from_a[queue[i]] == layers)
                starts[layers++] = kept;
            place[queue[i]] = kept - starts[layers - 1];
            queue[kept++] = queue[i];
        }
    starts[layers] = kept;
    width = starts[distance / 2 + 1] - starts[distance / 2];
    if (makes("one-middle"))
        return width == 1 ? 'B' : 'A';
    caught = calloc(width, width);
    for (i = 0; i < width; i++)
        caught[i * width + i] = 1;
    for (near = distance / 2 - 1; near >= 0; near--) {
        int far = distance - near, far_width = starts[far + 1] - starts[far];
        if (makes("narrow") && far_width > 20)
            abort();
        earlier = malloc((size_t)(starts[near + 1] - starts[near]) * far_width);
        for (j = 0; j < far_width; j++)
            moves_of(queue[starts[far] + j], far - 1, replies[j]);
        for (i = 0; i < starts[near + 1] - starts[near]; i++) {
            moves_of(queue[starts[near] + i], near + 1, moves);
            for (j = 0; j < far_width; j++) {
                char always = 1;
                for (move = moves; always && *move >= 0; move++)
                    for (always = 0, reply = replies[j]; !always && *reply >= 0; reply++)
                        always = caught[*move * width + *reply];
                earlier[i * far_width + j] = always;
            }
        }
        free(caught);
        caught = earlier, width = far_width;
    }
    i = caught[0] ? 'B' : 'A';
    free(caught);
    return i;
}

int main(int count, char **words)
{
    FILE *in = fopen("joc11.in", "r"), *out = fopen("joc11.out", "w");
    int boards, side, row;
    if (count > 1)
        mistake = words[1];
    if (fscanf(in, "%d", &boards) != 1)
        return 1;
    while (boards-- && fscanf(in, "%d", &side) == 1) {
        memset(grid, 0, sizeof grid);
        for (row = 1; row <= side; row++)
            if (fscanf(in, "%300s", grid + row * STRIDE + 1) != 1)
                return 1;
        fprintf(out, "%c\n", winner((int)((char *)memchr(grid, 'A', CELLS) - grid),
                                    (int)((char *)memchr(grid, 'B', CELLS) - grid)));
    }
    return 0;
}
