/* A CSES 1194 solution in which the runner wins ties. */
#include <stdio.h>

enum { WIDTH = 1002, CELLS = WIDTH * WIDTH };
static const int STEP[] = {-WIDTH, WIDTH, -1, 1};
static char grid[CELLS], came_by[CELLS], route[CELLS];
static int queue[CELLS], rows, cols, tail;

int main(void) {
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int row = 1; row <= rows; row++)
        if (scanf("%s", grid + row * WIDTH + 1) != 1) return 1;
    for (const char *mover = "AM"; *mover; mover++)
        for (int place = 0; place < (rows + 1) * WIDTH; place++)
            if (grid[place] == *mover) queue[tail++] = place;
    for (int head = 0; head < tail; head++)
        for (int k = 0, place = queue[head]; k < 4; k++) {
            int next = place + STEP[k], len = 0;
            if (grid[next] == '.') grid[next] = grid[place], came_by[next] = k, queue[tail++] = next;
            if (grid[next] || grid[place] != 'A') continue;
            for (; place != queue[0]; place -= STEP[+came_by[place]]) route[len++] = "UDLR"[+came_by[place]];
            for (printf("YES\n%d\n", len); len;) putchar(route[--len]);
            return 0;
        }
    puts("NO");
}
