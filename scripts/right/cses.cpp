// CSES 1194: one search that times the monsters, and the same one again for the route.
#include <algorithm>
#include <cstdio>
#include <cstring>
const int SIDE = 1002;
char grid[SIDE][SIDE], came[SIDE][SIDE], route[SIDE * SIDE];
int reach[SIDE][SIDE], qr[SIDE * SIDE], qc[SIDE * SIDE], rows, cols;
int dr[4] = {-1, 1, 0, 0}, dc[4] = {0, 0, -1, 1};

int main() {
    scanf("%d %d", &rows, &cols);
    for (int r = 0; r < rows; r++) scanf("%s", grid[r]), std::fill(reach[r], reach[r] + cols, 1000000000);
    for (char mover : {'M', 'A'}) {
        int head = 0, tail = 0;
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++)
                if (grid[r][c] == mover) reach[r][c] = 0, qr[tail] = r, qc[tail++] = c;
        for (; head < tail; head++) {
            int r = qr[head], c = qc[head], len = reach[r][c];
            if (mover == 'A' && (r == 0 || c == 0 || r == rows - 1 || c == cols - 1)) {
                for (int i = len - 1; i >= 0; i--) {
                    int k = came[r][c];
                    route[i] = "UDLR"[k];
                    r = r - dr[k], c = c - dc[k];
                }
                printf("YES\n%d\n%s\n", len, route);
                return 0;
            }
            for (int k = 0; k < 4; k++) {
                int nr = r + dr[k], nc = c + dc[k];
                if (nr < 0 || nc < 0 || nr >= rows || nc >= cols) continue;
                if (grid[nr][nc] == '#' || len + 1 >= reach[nr][nc]) continue;
                reach[nr][nc] = len + 1, came[nr][nc] = k, qr[tail] = nr, qc[tail++] = nc;
            }
        }
    }
    puts("NO");
}
