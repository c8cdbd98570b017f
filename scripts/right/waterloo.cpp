// Waterloo's Fire!: a minute at a time, the fire first, out by a step off the grid.
#include <cstdio>
#include <vector>
struct Cell { int r, c; };
char grid[1002][1002];
int rows, cols;
int dr[4] = {0, 1, 0, -1}, dc[4] = {1, 0, -1, 0};

int main() {
    scanf("%d %d", &rows, &cols);
    std::vector<Cell> fires, joes;
    for (int r = 0; r < rows; r++) {
        scanf("%s", grid[r]);
        for (int c = 0; c < cols; c++) {
            if (grid[r][c] == 'F') fires.push_back({r, c});
            if (grid[r][c] == 'J') joes.push_back({r, c});
        }
    }
    for (int minute = 1; !joes.empty(); minute++) {
        std::vector<Cell> lit, reached;
        for (Cell at : fires)
            for (int k = 0; k < 4; k++) {
                int r = at.r + dr[k], c = at.c + dc[k];
                if (r >= 0 && c >= 0 && r < rows && c < cols && grid[r][c] == '.') grid[r][c] = 'F', lit.push_back({r, c});
            }
        for (Cell at : joes)
            for (int k = 0; k < 4; k++) {
                int r = at.r + dr[k], c = at.c + dc[k];
                if (r < 0 || c < 0 || r == rows || c == cols) return printf("%d\n", minute), 0;
                if (grid[r][c] == '.') grid[r][c] = 'J', reached.push_back({r, c});
            }
        fires = lit;
        joes = reached;
    }
    puts("IMPOSSIBLE");
}
