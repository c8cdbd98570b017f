// A solution to UVa 11624 with two bugs, to try `firemaze stress` on.
#include <iostream>
#include <queue>
#include <string>
#include <vector>
using namespace std;

int main() {
    const int NEVER = 1e9, DOWN[] = {0, 1, 0, -1}, RIGHT[] = {1, 0, -1, 0};
    int cases, rows, cols;
    for (cin >> cases; cases-- && cin >> rows >> cols;) {
        vector<string> grid(rows);
        for (string &row : grid) cin >> row;
        vector<vector<int>> fire(rows, vector<int>(cols, NEVER)), joe = fire;
        int best = NEVER;
        for (char mover : {'F', 'J'}) {
            auto &time = mover == 'F' ? fire : joe;
            queue<pair<int, int>> front;
            for (int r = 0; r < rows; r++)
                for (int c = 0; c < cols; c++)
                    if (grid[r][c] == mover) time[r][c] = 0, front.push({r, c});
            for (; !front.empty(); front.pop()) {
                auto [row, col] = front.front();
                for (int step = 0; step < 4; step++) {
                    int r = row + DOWN[step], c = col + RIGHT[step], minute = time[row][col] + 1;
                    if (r < 0 || c < 0 || r >= rows || c >= cols) {
                        if (mover == 'J') best = min(best, time[row][col]);
                    } else if (grid[r][c] != '#' && time[r][c] == NEVER && minute <= fire[r][c]) {
                        time[r][c] = minute, front.push({r, c});
                    }
                }
            }
        }
        cout << (best == NEVER ? "IMPOSSIBLE" : to_string(best)) << '\n';
    }
}
