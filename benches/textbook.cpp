// The usual accepted solution to UVa 11624: time the fire, then search for the runner.
#include <climits>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

static int escape_time(const std::vector<std::string> &grid, int rows, int cols) {
    static const int DOWN[] = {0, 1, 0, -1}, RIGHT[] = {1, 0, -1, 0};
    static std::vector<int> time;
    static std::vector<std::pair<int, int>> queue;
    time.assign((size_t)rows * cols, INT_MAX);
    for (char mover : {'F', 'J'}) {
        queue.clear();
        for (int row = 0; row < rows; row++)
            for (size_t col = 0; (col = grid[row].find(mover, col)) != std::string::npos; col++)
                time[(size_t)row * cols + col] = 0, queue.emplace_back(row, col);
        for (size_t head = 0; head < queue.size(); head++) {
            auto [row, col] = queue[head];
            int minute = time[(size_t)row * cols + col] + 1;
            for (int step = 0; step < 4; step++) {
                int r = row + DOWN[step], c = col + RIGHT[step];
                if (r < 0 || c < 0 || r >= rows || c >= cols) {
                    if (mover == 'J') return minute;
                } else if (grid[r][c] != '#' && minute < time[(size_t)r * cols + c]) {
                    time[(size_t)r * cols + c] = minute, queue.emplace_back(r, c);
                }
            }
        }
    }
    return 0;
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    std::vector<std::string> grid;
    int cases, rows, cols;
    for (std::cin >> cases; cases-- && std::cin >> rows >> cols;) {
        if ((int)grid.size() < rows) grid.resize(rows);
        for (int row = 0; row < rows; row++) std::cin >> grid[row];
        if (int minutes = escape_time(grid, rows, cols)) std::cout << minutes << '\n';
        else std::cout << "IMPOSSIBLE\n";
    }
}
