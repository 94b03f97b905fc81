/* Asks for Black's move on a 9x9 board, and prints the best five. */

#include <stdio.h>

#include "playout.h"

enum { SIZE = 9 };

static void print_move(int move) {
    if (move == PLAYOUT_NONE)
        printf("pass");
    else
        printf("%c%d", "ABCDEFGHJ"[move % SIZE], SIZE - move / SIZE);
}

int main(void) {
    unsigned char cells[SIZE * SIZE] = {0};
    cells[4 * SIZE + 4] = PLAYOUT_BLACK;
    cells[2 * SIZE + 6] = PLAYOUT_WHITE;
    playout_position position = {cells, SIZE, PLAYOUT_BLACK, PLAYOUT_NONE, 7.5};

    playout_engine *engine = NULL;
    playout_result result;
    int error = playout_new(PLAYOUT_AUTO, 0, &engine)
        || playout_set_seconds(engine, 0.5)
        || playout_genmove(engine, &position, &result);
    playout_free(engine);
    if (error) {
        fprintf(stderr, "error: %s\n", playout_last_error());
        return 1;
    }

    printf("Black plays ");
    print_move(result.move);
    printf("\n");
    for (int i = 0; i < result.count && i < 5; i++) {
        playout_candidate one = result.candidates[i];
        print_move(one.move);
        printf(" wins %.1f%% by %+.1f points\n", 100 * one.winrate, one.score);
    }
    return 0;
}
