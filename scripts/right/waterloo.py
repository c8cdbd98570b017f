"""Waterloo's Fire!: two tables of times, out by a step off the grid."""
from collections import deque

rows, cols = map(int, input().split())
grid = [input() for _ in range(rows)]
dr, dc = [1, 0, -1, 0], [0, 1, 0, -1]
fire = [[-1] * cols for _ in range(rows)]
joe = [[-1] * cols for _ in range(rows)]
burning = deque((r, c) for r in range(rows) for c in range(cols) if grid[r][c] == "F")
walking = deque((r, c) for r in range(rows) for c in range(cols) if grid[r][c] == "J")
for r, c in burning:
    fire[r][c] = 0
for r, c in walking:
    joe[r][c] = 0
while burning:
    r, c = burning.popleft()
    for k in range(4):
        nr, nc = r + dr[k], c + dc[k]
        if 0 <= nr < rows and 0 <= nc < cols and grid[nr][nc] != "#" and fire[nr][nc] < 0:
            fire[nr][nc] = fire[r][c] + 1
            burning.append((nr, nc))


def escape() -> str:
    while walking:
        r, c = walking.popleft()
        for k in range(4):
            nr, nc = r + dr[k], c + dc[k]
            if nr < 0 or nc < 0 or nr >= rows or nc >= cols:
                return str(joe[r][c] + 1)
            if grid[nr][nc] == "#" or joe[nr][nc] >= 0:
                continue
            if fire[nr][nc] < 0 or joe[r][c] + 1 < fire[nr][nc]:
                joe[nr][nc] = joe[r][c] + 1
                walking.append((nr, nc))
    return "IMPOSSIBLE"


print(escape())
