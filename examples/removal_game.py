"""CSES Removal Game: take a number from either end, and make your own sum the largest."""

from gamecore.graph import solve_scored


def best_sum(numbers):
    def moves(span):
        left, right = span
        if left < right:
            yield (left + 1, right), numbers[left]
            yield (left, right - 1), numbers[right - 1]

    whole = (0, len(numbers))
    lead = solve_scored(whole, moves)[whole]
    return (sum(numbers) + lead) // 2


if __name__ == "__main__":
    print(best_sum([4, 5, 1, 3]))
