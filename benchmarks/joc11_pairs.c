/* The contest's method: a table over pairs of cells, one from each of two matching layers. */
#include <stdlib.h>

int flood(const signed char *walls, int size, int stride, int from, int to, int *distance,
          int *queue);

typedef struct {
    int count, places[4];
} Moves;

/* The places, in their own layer, of a path cell's neighbours at `wanted` steps from A. */
static Moves moves_of(int cell, int stride, const int *from_a, const int *place, int wanted) {
    const int steps[4] = {-stride, 1, stride, -1};
    Moves moves = {0};
    for (int way = 0; way < 4; way++) {
        int next = cell + steps[way];
        if (place[next] >= 0 && from_a[next] == wanted)
            moves.places[moves.count++] = place[next];
    }
    return moves;
}

/* Returns 'A' or 'B'. The board is as for flood(), and `work` holds 5 * size integers. */
int pair_table(const signed char *walls, int size, int stride, int a, int b, int *work) {
    int *from_a = work, *from_b = work + size, *cells = work + 2 * size;
    int *place = work + 3 * size, *starts = work + 4 * size;
    int distance = flood(walls, size, stride, b, a, from_b, cells);
    if (distance % 2)
        return 'A';
    flood(walls, size, stride, a, b, from_a, cells);

    /* The queue is in order of distance from A, so the layers are slices of what is kept of it. */
    for (int cell = 0; cell < size; cell++)
        place[cell] = -1;
    int kept = 0, layers = 0, widest = 0;
    for (int index = 0; place[b] < 0; index++) {
        int cell = cells[index];
        if (from_a[cell] + from_b[cell] != distance)
            continue;
        if (from_a[cell] == layers)
            starts[layers++] = kept;
        place[cell] = kept - starts[layers - 1];
        if (place[cell] >= widest)
            widest = place[cell] + 1;
        cells[kept++] = cell;
    }
    starts[layers] = kept;

    size_t area = (size_t)widest * widest;
    char *tables = calloc(2, area), *caught = tables, *earlier = tables + area;
    Moves *replies = malloc(widest * sizeof *replies);
    if (!tables || !replies)
        abort();
    int width = starts[distance / 2 + 1] - starts[distance / 2];
    for (int index = 0; index < width; index++)
        caught[(size_t)index * width + index] = 1;
    for (int near = distance / 2 - 1; near >= 0; near--) {
        int far = distance - near, far_width = starts[far + 1] - starts[far];
        for (int j = 0; j < far_width; j++)
            replies[j] = moves_of(cells[starts[far] + j], stride, from_a, place, far - 1);
        for (int i = 0; i < starts[near + 1] - starts[near]; i++) {
            Moves moves = moves_of(cells[starts[near] + i], stride, from_a, place, near + 1);
            for (int j = 0; j < far_width; j++) {
                char always = 1;
                for (int move = 0; always && move < moves.count; move++) {
                    const char *row = caught + (size_t)moves.places[move] * width;
                    always = 0;
                    for (int reply = 0; !always && reply < replies[j].count; reply++)
                        always = row[replies[j].places[reply]];
                }
                earlier[(size_t)i * far_width + j] = always;
            }
        }
        char *spare = caught;
        caught = earlier, earlier = spare, width = far_width;
    }
    int winner = caught[0] ? 'B' : 'A';
    free(tables);
    free(replies);
    return winner;
}
