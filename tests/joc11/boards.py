"""Boards that the tests share."""

SAMPLE = [".....", "A....", "..###", ".#...", "....B"]


def side_by_side(text):
    lines = [line.split() for line in text.strip().splitlines()]
    return [[line[at] for line in lines if at < len(line)] for at in range(len(lines[0]))]


# Bred by annealing. Plain intervals give each the wrong winner in some of its symmetries.
WRAPPING_FOR_A = side_by_side("""
........#.##  ...#B.#.#  .#.##.....B  .####.......  B.###..#.#  #.......#.
..###.#.....  #.##....#  .##.#...##.  ......#..#..  ..#.##...#  .A#.....##
..#..##..#..  ...#.#.#.  #......#...  .#.###.#....  #.####.#.#  .###..#..#
.#...#.....B  #....#...  ....#..#.##  .#.....#...B  #..#...#..  .........B
....#.#.#.#.  ..#.#...#  .#.###....#  ..#.........  #.....#..#
....###..#..  .#.##....  ..#.##..###  .A#..####.#.  #..#..#A..
.#..A##.....  ......##.  ....#....#.  ..#...#.#..#  ##....###.
##..#.......  ##..#.#..  ...A#.....#  .#..#......#  .#........
.#.#........  ...#A#...  ##.##.....#  ....##.###.#
##..#..#....  #.......#  #.....#.#..
.##..#.....#
.#......###.
""")

# From the rings family: the layers close into rings.
WRAPPING_FOR_B = side_by_side("""
.........A.........  ...................
.#################.  .#################.
.#...............#.  .#...............#.
.#.##.#######.##.#.  .#.#########.###.#.
.#.#...........#.#.  .#.#...........#.#.
.#.#...........#.#.  .#.#...........#.#.
.#.#.....B.....#.#.  .#.#...........#.#.
.#.#...#####...#.#.  .#.#...#####...#.#.
.#.#...........#.#.  .#.#...#...#...#.#.
...#...#...#...#...  ...#...........#...
.#.#...........#.#.  .#.#...#...#...#.#.
.#.#...#####...#.#.  .#.#...#####...#.#.
.#.#...........#.#.  .#.#.....B.....#.#.
.#.#...........#.#.  .#.#...........#.#.
.#.#...........#.#.  .#.#...........#.#.
.#.##########.##.#.  .#.###.#####.###.#.
.#...............#.  .#...............#.
.#################.  .#################.
...................  .........A.........
""")

# In the first, built by design, B's ways north and south both guard A's fork, while the ways
# east and west, which lie between them, do not; only north guards the outer corridor as well.
# The others were bred from it.
SPLITTING = side_by_side("""
.............##########  ##.#....#............  ..##.#.........#..###  ###......###........#
.###########.##########  #....##..#..####...#.  .#.###..#.#...##.###.  ###.###..#...#.###..#
.###.................##  ....###........###...  ..####.##..#.........  .....#.#...###...#.#.
.###.#######.#######.##  #..#.#.....##.#....#.  .#.#...#..#.#.#.####.  #..#..#.....#.....#..
.###.#...###.###...#.##  .....#....B..##.###..  .......#.B.#...#..##.  ..#.#.##.B.##..#....#
.###.#.#.###.###.#.#.##  ..#...###...#...#....  .###..##...#.#.#.##..  ..#.#...#..#..####...
.#.....#.#..B..#.#.....  ...#..#.##....##...##  ...##.##......###..#.  .#.#.##.....#...####.
.#.#.###.#.#.#.#.###.#.  .##....##..###.#..#.#  #.#.#..#..#####.#.#..  .......#..#.......##.
.#.#.###...#.#...###.#.  ..###.....#.##....###  ..##.#...##.........#  .###..#####.###..##..
.#.#.#######.#######.#.  #.##.#....##.#..###..  #.#...##..#.#....#.##  ##......######.##.#..
.#.#.................#.  ...######.##...##..##  ......#.###...##.#.#.  ##...##..###........#
.#.###################.  ........####.....##.#  ...##........##.#...#  .#.....#.......#.#.#.
.#.#...###########...#.  .##.###......#..####.  .....#.....A..###..#.  #.#.##..#..A....#####
.#.#.#.###########.#.#.  .###.......#....#.#..
.#.#.#.###########.#.#.  ..#...#..#A###..####.
.#.#.#.###########.#.#.
.#...#.............#...
.###########.##########
.............##########
############.##########
############A##########
""")

HARD = WRAPPING_FOR_A + WRAPPING_FOR_B + SPLITTING


def symmetries(rows):
    for _ in range(4):
        rows = ["".join(column) for column in zip(*rows, strict=True)][::-1]
        yield rows
        yield rows[::-1]


def swapped(rows):
    return [row.translate(str.maketrans("AB", "BA")) for row in rows]


def random_board(rng, most):
    """Four in five have an even distance, the hard case. Some have no path."""
    height, width = rng.randint(1, most), rng.randint(3, most)
    share = rng.choice((0.03, 0.1, 0.2, 0.3))
    cells = [["#" if rng.random() < share else "." for _ in range(width)] for _ in range(height)]
    places = [(row, column) for row in range(height) for column in range(width)]
    a, b = rng.sample(places, 2)
    while sum(a + b) % 2 and rng.random() < 0.75:
        a, b = rng.sample(places, 2)
    cells[a[0]][a[1]], cells[b[0]][b[1]] = "AB"
    return ["".join(row) for row in cells]


def damaged(rows, rng):
    """`rows` with a few cells turned from open to wall or back."""
    cells = [list(row) for row in rows]
    for _ in range(rng.randint(1, 4)):
        row, column = rng.choice(cells), rng.randrange(len(rows[0]))
        row[column] = {".": "#", "#": "."}.get(row[column], row[column])
    return ["".join(row) for row in cells]


def contest_file(*boards):
    return "".join([f"{len(boards)}\n", *(f"{len(rows)}\n{lines(rows)}" for rows in boards)])


def lines(rows):
    return "".join(f"{row}\n" for row in rows)
