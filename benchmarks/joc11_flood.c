/* The yardstick: one plain queue flood over a board that is already parsed.
 *
 * `walls` holds `size` cells, `stride` to a row, with a wall all round: -2 for a wall and -1 for
 * an open cell. The caller owns every buffer, so that no allocation is timed. */

int flood(const signed char *walls, int size, int stride, int from, int to, int *distance,
          int *queue) {
    const int steps[4] = {-stride, 1, stride, -1};
    for (int cell = 0; cell < size; cell++)
        distance[cell] = walls[cell];
    int head = 0, tail = 0;
    distance[from] = 0;
    queue[tail++] = from;
    while (head < tail) {
        int cell = queue[head++], next_distance = distance[cell] + 1;
        for (int way = 0; way < 4; way++) {
            int next = cell + steps[way];
            if (distance[next] == -1) {
                distance[next] = next_distance;
                queue[tail++] = next;
            }
        }
    }
    return distance[to];
}
