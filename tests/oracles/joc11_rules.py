"""Joc11 by the letter of the statement: every position, with no theory of shortest paths."""

COMPASS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}


class Rules:
    """A state is (A's cell, B's cell, the player to move)."""

    def __init__(self, rows):
        cells = {(r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row)}
        self.open = {place for place, cell in cells.items() if cell != "#"}
        self.home = {cell: place for place, cell in cells.items() if cell in "AB"}
        self.start = (self.home["A"], self.home["B"], "A")
        self.steps = {
            (r, c): {
                way: (r + down, c + across)
                for way, (down, across) in COMPASS.items()
                if (r + down, c + across) in self.open
            }
            for r, c in self.open
        }

    def finished(self, state):
        if state[0] == self.home["B"]:
            return "A"
        return "B" if state[1] == self.home["A"] else None

    def moves(self, state):
        if self.finished(state):
            return {}
        a, b, player = state
        own, other, goal = (a, b, self.home["B"]) if player == "A" else (b, a, self.home["A"])
        landings = {}
        for way, cell in self.steps[own].items():
            if cell == other and cell != goal:
                for second, beyond in self.steps[cell].items():
                    landings[way + second] = beyond
            else:
                landings[way] = cell
        if player == "A":
            return {move: (cell, b, "B") for move, cell in landings.items()}
        return {move: (a, cell, "A") for move, cell in landings.items()}

    def winners(self):
        """The winner of each reachable state; a state that nobody can force is left out."""
        earlier, untried, states = {self.start: []}, {}, [self.start]
        for state in states:
            following = self.moves(state).values()
            untried[state] = len(following)
            for later in following:
                if later not in earlier:
                    earlier[later] = []
                    states.append(later)
                earlier[later].append(state)
        winners = {state: self.finished(state) for state in states if self.finished(state)}
        settled = list(winners)
        for later in settled:
            for state in earlier[later]:
                untried[state] -= 1
                if state not in winners and (state[2] == winners[later] or not untried[state]):
                    winners[state] = winners[later]
                    settled.append(state)
        return winners


def literal_winner(rows):
    """None when no path joins the starts."""
    rules = Rules(rows)
    return rules.winners().get(rules.start)
