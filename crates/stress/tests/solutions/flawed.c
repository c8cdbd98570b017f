/* A UVa 11624 solution with the flaw that its argument names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIDE = 1000, NEVER = 1 << 30 };
static const int DOWN[] = {0, 1, 0, -1}, RIGHT[] = {1, 0, -1, 0};
static char grid[SIDE][SIDE + 1];
static int fire[SIDE][SIDE], runner[SIDE][SIDE], queue[1 << 22], rows, cols;
static const char *flaw = "";
#define HAS(name) (flaw[0] == name[0] && !strcmp(flaw, name))
#define EACH_CELL for (int r = 0; r < rows; r++) for (int c = 0; c < cols; c++)
#define EACH_NEIGHBOUR(place) \
    for (int k = 0, r, c; k < 4; k++) \
        if (r = place / SIDE + DOWN[k], c = place % SIDE + RIGHT[k], r >= 0 && c >= 0 && r < rows && c < cols)

static void sweep_fire(void) {
    for (int minute = 1, spread = 1; spread; minute++) {
        spread = 0;
        for (int place = 0; place < rows * SIDE; place += place % SIDE == cols - 1 ? SIDE - cols + 1 : 1) {
            if (fire[place / SIDE][place % SIDE] > minute) continue;
            EACH_NEIGHBOUR(place) if (grid[r][c] != '#' && fire[r][c] == NEVER) fire[r][c] = minute, spread = 1;
        }
    }
}

static void spread_fire(int head, int tail) {
    while (head < tail) {
        int place = queue[head++], minute = fire[place / SIDE][place % SIDE] + 1;
        EACH_NEIGHBOUR(place)
            if ((grid[r][c] != '#' || HAS("fire-through-walls")) && !(HAS("fire-misses-top") && !r) && minute < fire[r][c])
                fire[r][c] = minute, queue[tail++] = r * SIDE + c;
    }
}

static void time_fire(void) {
    int fires = 0;
    EACH_CELL if (!HAS("state-left-over") || !fire[r][c]) fire[r][c] = NEVER;
    EACH_CELL if (grid[r][c] == 'F') queue[fires++] = r * SIDE + c;
    if (HAS("only-last-fire") && fires) queue[0] = queue[fires - 1];
    if ((HAS("only-last-fire") || HAS("only-first-fire")) && fires) fires = 1;
    for (int i = 0; i < fires; i++) fire[queue[i] / SIDE][queue[i] % SIDE] = 0;
    if (HAS("in-place-sweep")) sweep_fire(); else spread_fire(0, fires);
    EACH_CELL if (fire[r][c] == NEVER) fire[r][c] = HAS("never-burns-is-zero") ? 0 : NEVER;
}

static int escape_time(void) {
    int head = 0, tail = 0, scanned = 0;
    EACH_CELL if ((runner[r][c] = grid[r][c] == 'J')) queue[tail++] = r * SIDE + c;
    while (head < tail) {
        int place = queue[head++], row = place / SIDE, col = place % SIDE, minute = runner[row][col];
        if (HAS("rescan") && minute > scanned && (scanned = minute)) EACH_CELL (void)*(volatile char *)&grid[r][c];
        if (HAS("burnt-while-leaving") && fire[row][col] <= minute) continue;
        if ((!row || !col || row == rows - 1 || col == cols - 1) && !(HAS("exit-only-after-move") && minute == 1))
            return HAS("dequeue-count-as-time") ? head : minute;
        int now = HAS("fire-step-per-dequeue") ? head : HAS("fire-drains-first") ? NEVER - 1 : minute;
        EACH_NEIGHBOUR(place)
            if (grid[r][c] == '.' && !runner[r][c] && now < fire[r][c] + HAS("runner-wins-ties"))
                runner[r][c] = minute + 1, queue[tail++] = r * SIDE + c;
    }
    return 0;
}

static void misbehave(int time) {
    if (HAS("crash-at-limit") && rows == SIDE) fputs("row 1000 is out of range\n", stderr), abort();
    while (HAS("hang") && time == 3) pause();
    while (HAS("flood") && time == 3) puts("thinking");
    for (char *volatile block; HAS("hoard") && time == 3;) memset(block = malloc(1 << 20), 1, 1 << 20);
}

int main(int argc, char **argv) {
    int cases;
    if (argc > 1) flaw = argv[1];
    if (scanf("%d", &cases) != 1) return 1;
    int by_word = HAS("sides-swapped-by-word"), swapped = by_word || HAS("sides-swapped");
    while (cases-- && scanf("%d %d", swapped ? &cols : &rows, swapped ? &rows : &cols) == 2) {
        for (int r = 0; by_word && r < rows && scanf("%s", grid[r]); r++) {}
        if (!by_word) EACH_CELL while ((grid[r][c] = getchar_unlocked()) == '\n') {}
        time_fire();
        int time = escape_time();
        misbehave(time);
        if (time) printf("%d\n", time - HAS("step-out-not-counted")); else puts("IMPOSSIBLE");
    }
    return 0;
}
