"""UVa 11624: one queue, with the fires ahead of the runner."""
from collections import deque


def solve(rows: int, cols: int, grid: list[list[str]]) -> str:
    queue: deque[tuple[int, int, int]] = deque()
    for mover, time in ("F", 0), ("J", 1):
        for r in range(rows):
            for c in range(cols):
                if grid[r][c] == mover:
                    queue.append((r, c, time))
    while queue:
        r, c, time = queue.popleft()
        if time > 0 and (r == 0 or c == 0 or r == rows - 1 or c == cols - 1):
            return str(time)
        for nr, nc in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            if 0 <= nr < rows and 0 <= nc < cols and grid[nr][nc] == ".":
                grid[nr][nc] = "x"
                queue.append((nr, nc, time + 1 if time > 0 else 0))
    return "IMPOSSIBLE"


for _ in range(int(input())):
    rows, cols = map(int, input().split())
    print(solve(rows, cols, [list(input()) for _ in range(rows)]))
