// UVa 11624: time the fire, then search for the runner.
#include <cstdio>
#include <queue>
const int SIDE = 1002, NEVER = 1000000000;
char grid[SIDE][SIDE];
int fire[SIDE][SIDE], joe[SIDE][SIDE], rows, cols;
int dr[4] = {1, -1, 0, 0}, dc[4] = {0, 0, 1, -1};

int solve() {
    std::queue<int> burning, walking;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            fire[r][c] = NEVER;
            joe[r][c] = NEVER;
            if (grid[r][c] == 'F') fire[r][c] = 0, burning.push(r * SIDE + c);
            if (grid[r][c] == 'J') joe[r][c] = 0, walking.push(r * SIDE + c);
        }
    for (; !burning.empty(); burning.pop()) {
        int r = burning.front() / SIDE, c = burning.front() % SIDE;
        for (int k = 0; k < 4; k++) {
            int nr = r + dr[k], nc = c + dc[k];
            if (nr < 0 || nc < 0 || nr >= rows || nc >= cols) continue;
            if (grid[nr][nc] == '#' || fire[nr][nc] != NEVER) continue;
            fire[nr][nc] = fire[r][c] + 1;
            burning.push(nr * SIDE + nc);
        }
    }
    for (; !walking.empty(); walking.pop()) {
        int r = walking.front() / SIDE, c = walking.front() % SIDE;
        if (r == 0 || c == 0 || r == rows - 1 || c == cols - 1) return joe[r][c] + 1;
        for (int k = 0; k < 4; k++) {
            int nr = r + dr[k], nc = c + dc[k];
            if (grid[nr][nc] == '#' || joe[nr][nc] != NEVER) continue;
            if (joe[r][c] + 1 >= fire[nr][nc]) continue;
            joe[nr][nc] = joe[r][c] + 1;
            walking.push(nr * SIDE + nc);
        }
    }
    return -1;
}

int main() {
    int cases;
    for (scanf("%d", &cases); cases > 0; cases--) {
        scanf("%d %d", &rows, &cols);
        for (int r = 0; r < rows; r++) scanf("%s", grid[r]);
        int time = solve();
        if (time < 0) puts("IMPOSSIBLE");
        else printf("%d\n", time);
    }
}
