"""CSES 1194: one queue, with the monsters ahead of the runner, and a walk back for the route."""
from collections import deque

rows, cols = map(int, input().split())
grid = [list(input()) for _ in range(rows)]
STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def solve() -> str:
    queue = deque((r, c) for mover in "MA" for r in range(rows) for c in range(cols) if grid[r][c] == mover)
    while queue:
        r, c = queue.popleft()
        is_monster = grid[r][c] == "M"
        if not is_monster and (r == 0 or c == 0 or r == rows - 1 or c == cols - 1):
            moves = []
            while grid[r][c] != "A":
                moves.append(grid[r][c])
                dr, dc = STEPS[grid[r][c]]
                r, c = r - dr, c - dc
            return "YES\n" + str(len(moves)) + "\n" + "".join(moves[::-1])
        for move, (dr, dc) in STEPS.items():
            nr, nc = r + dr, c + dc
            if 0 <= nr < rows and 0 <= nc < cols and grid[nr][nc] == ".":
                grid[nr][nc] = "M" if is_monster else move
                queue.append((nr, nc))
    return "NO"


print(solve())
