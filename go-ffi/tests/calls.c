/* The header and the library, used together from C. With the argument `gpu`, the build has CUDA.
 * Any other argument is the path of a trained network. */

#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <string.h>

#include "playout.h"

enum { SIZE = 5, AREA = SIZE * SIZE, GNUGO_CELLS = 421, GNUGO_BORDER = 3 };

/* Three white stones in atari, whose liberty is point 9. */
static const char CAPTURE[] = ".XXX."
                              "XOOO."
                              ".XXXO"
                              "..XOO"
                              "..XO.";

/* Black has just taken a ko, and White may not retake at point 6. */
static const char KO[] = ".XO.."
                         "X.XO."
                         ".XO.."
                         "....."
                         ".....";

static unsigned char cells[AREA];
static playout_result result, other;

static playout_position draw(const char *diagram, int to_move, int ko) {
    for (int i = 0; i < AREA; i++)
        cells[i] = diagram[i] == 'X' ? PLAYOUT_BLACK : diagram[i] == 'O' ? PLAYOUT_WHITE : PLAYOUT_EMPTY;
    return (playout_position){cells, SIZE, to_move, ko, 0.5};
}

static playout_engine *start(int backend, int playouts) {
    playout_engine *engine = NULL;
    assert(playout_new(backend, 1, &engine) == PLAYOUT_OK);
    assert(playout_set_playouts(engine, playouts) == PLAYOUT_OK);
    return engine;
}

static int gnugo_point(int point) {
    return point == PLAYOUT_NONE ? 0 : 21 + 20 * (point / SIZE) + point % SIZE;
}

static int same_point(int point) { return point; }

static void assert_same(int (*translate)(int)) {
    assert(other.move == translate(result.move) && other.count == result.count);
    for (int i = 0; i < result.count; i++) {
        playout_candidate one = result.candidates[i], two = other.candidates[i];
        assert(two.move == translate(one.move) && two.playouts == one.playouts);
        assert(two.winrate == one.winrate && two.score == one.score);
    }
}

static int offers(int move) {
    int found = 0;
    for (int i = 0; i < result.count; i++) found += result.candidates[i].move == move;
    return found;
}

static void values_are_for_the_side_to_move(playout_engine *engine) {
    playout_position position = draw(CAPTURE, PLAYOUT_BLACK, PLAYOUT_NONE);
    position.komi = 20.5;
    assert(playout_genmove(engine, &position, &result) == PLAYOUT_OK);
    playout_candidate best = result.candidates[0];
    assert(result.move == 9 && best.move == 9 && !result.resigns && offers(PLAYOUT_NONE) == 1);
    assert(result.winrate == best.winrate && best.winrate > 0.8 && best.score <= AREA - 20.5);
    uint64_t playouts = 0;
    for (int i = 0; i < result.count; i++) playouts += result.candidates[i].playouts;
    assert(playouts == 3000);

    position = draw(KO, PLAYOUT_WHITE, 6);
    position.komi = -30;
    assert(playout_genmove(engine, &position, &result) == PLAYOUT_OK);
    assert(result.winrate == 0 && result.candidates[0].score <= -5 && offers(result.move));
    position.to_move = PLAYOUT_BLACK;
    position.komi = 30;
    assert(playout_genmove(engine, &position, &result) == PLAYOUT_OK);
    assert(result.resigns && offers(result.move));
}

static void a_ko_binds_the_side_that_lost_it(playout_engine *engine) {
    const int cases[][3] = {{PLAYOUT_WHITE, 6, 0}, {PLAYOUT_WHITE, PLAYOUT_NONE, 1}, {PLAYOUT_BLACK, 6, 1}};
    for (int i = 0; i < 3; i++) {
        playout_position position = draw(KO, cases[i][0], cases[i][1]);
        assert(playout_genmove(engine, &position, &result) == PLAYOUT_OK);
        assert(offers(6) == cases[i][2]);
    }
}

static void gnugos_board_gives_the_same_answer(playout_engine *engine) {
    playout_position position = draw(KO, PLAYOUT_WHITE, 6);
    assert(playout_forget(engine) == PLAYOUT_OK);
    assert(playout_genmove(engine, &position, &result) == PLAYOUT_OK);
    unsigned char board[GNUGO_CELLS];
    memset(board, GNUGO_BORDER, sizeof board);
    for (int i = 0; i < AREA; i++) board[gnugo_point(i)] = cells[i];
    position.cells = board;
    position.ko = gnugo_point(6);
    assert(playout_genmove_gnugo(engine, &position, &other) == PLAYOUT_OK);
    assert_same(gnugo_point);
    position.size = SIZE + 1;
    assert(playout_genmove_gnugo(engine, &position, &other) == PLAYOUT_ERROR_CELL);
}

static void every_backend_gives_the_same_answer(int last_backend) {
    playout_position position = draw(KO, PLAYOUT_WHITE, 6);
    for (int backend = PLAYOUT_AUTO; backend <= last_backend; backend++) {
        playout_engine *engine = start(backend, 40);
        assert(playout_set_search(engine, PLAYOUT_FLAT) == PLAYOUT_OK);
        assert(playout_set_policy(engine, PLAYOUT_LIBERTY) == PLAYOUT_OK);
        assert(playout_set_seed(engine, 7) == PLAYOUT_OK && playout_set_memory(engine, 1) == PLAYOUT_OK);
        assert(playout_genmove(engine, &position, backend ? &other : &result) == PLAYOUT_OK);
        if (backend) assert_same(same_point);
        playout_free(engine);
    }
    assert(result.candidates[0].playouts == result.candidates[result.count - 1].playouts);
}

static void refused(int code, int expected, const char *cause) {
    assert(code == expected && strstr(playout_last_error(), cause));
}

/* Each side has two points of territory, and nothing is left to play. */
static const char SETTLED[] = ".XXO."
                              "XXXOO"
                              "XXXOO"
                              "XXXOO"
                              ".XXO.";

/* The white stone at the upper left is dead. */
static const char DEAD_STONE[] = "O.XO."
                                 "XXXOO"
                                 ".XXOO"
                                 "XXXOO"
                                 ".XXO.";

static void territory_rules_count_the_prisoners(void) {
    playout_engine *engine = start(PLAYOUT_SIMD, 3000);
    playout_position position = draw(SETTLED, PLAYOUT_BLACK, PLAYOUT_NONE);
    assert(playout_set_rules(engine, "japanese") == PLAYOUT_OK);
    for (int by_white = 0; by_white <= 8; by_white += 8) {
        assert(playout_forget(engine) == PLAYOUT_OK && playout_set_prisoners(engine, 3, by_white) == PLAYOUT_OK);
        assert(playout_genmove(engine, &position, &result) == PLAYOUT_OK);
        assert(result.move == PLAYOUT_NONE && (result.winrate > 0.5) == (by_white == 0));
    }
    refused(playout_set_rules(engine, "chess"), PLAYOUT_ERROR_OPTION, "chinese, japanese");
    refused(playout_set_rules(engine, NULL), PLAYOUT_ERROR_NULL, "name");
    refused(playout_set_prisoners(engine, -1, 0), PLAYOUT_ERROR_OPTION, "prisoners");
    playout_free(engine);
}

static void a_dead_stone_is_captured_on_request(void) {
    for (int captures = 0; captures <= 1; captures++) {
        playout_engine *engine = start(PLAYOUT_SIMD, 3000);
        playout_position position = draw(DEAD_STONE, PLAYOUT_BLACK, PLAYOUT_NONE);
        assert(playout_set_rules(engine, "japanese") == PLAYOUT_OK);
        assert(playout_set_capture_dead(engine, captures) == PLAYOUT_OK);
        assert(playout_genmove(engine, &position, &result) == PLAYOUT_OK);
        assert((result.move != PLAYOUT_NONE) == captures);
        playout_free(engine);
    }
}

static void a_network_takes_the_place_of_playouts(const char *path) {
    playout_engine *engine = start(PLAYOUT_AUTO, 500);
    playout_position position = draw(CAPTURE, PLAYOUT_BLACK, PLAYOUT_NONE);
    assert(playout_set_network(engine, path) == PLAYOUT_OK && playout_set_visits(engine, 50) == PLAYOUT_OK);
    refused(playout_set_network(engine, "no such file"), PLAYOUT_ERROR_NETWORK, "no such file");
    assert(playout_genmove(engine, &position, &result) == PLAYOUT_OK);
    assert(result.move == 9 && result.winrate > 0.8 && result.candidates[0].playouts < 50);
    assert(playout_set_network(engine, NULL) == PLAYOUT_OK);
    assert(playout_genmove(engine, &position, &result) == PLAYOUT_OK && result.candidates[0].playouts > 50);
    playout_free(engine);
}

static void the_built_in_network_plays_at_a_level(void) {
    static const unsigned char empty[81];
    playout_engine *engine = start(PLAYOUT_AUTO, 5000);
    playout_position position = {empty, 9, PLAYOUT_BLACK, PLAYOUT_NONE, 7.5};
    refused(playout_set_level(engine, 257), PLAYOUT_ERROR_OPTION, "from 1 to 10");
    assert(playout_set_level(engine, 8) == PLAYOUT_OK);
    refused(playout_genmove(engine, &position, &result), PLAYOUT_ERROR_OPTION, "needs a network");
    assert(playout_set_built_in_network(engine) == PLAYOUT_OK);
    assert(playout_genmove(engine, &position, &result) == PLAYOUT_OK && result.candidates[0].playouts < 40);
    assert(result.move / 9 >= 2 && result.move / 9 <= 6 && result.move % 9 >= 2 && result.move % 9 <= 6);
    playout_free(engine);
}

/* Spoils one field of a good position. */
#define REFUSES(spoil, code, cause)                                       \
    do {                                                                  \
        playout_position position = draw(KO, PLAYOUT_WHITE, 6);           \
        spoil;                                                            \
        refused(playout_genmove(engine, &position, &result), code, cause); \
    } while (0)

static void bad_input_gets_its_code_and_writes_nothing(playout_engine *engine) {
    memset(&result, 0x55, sizeof result);
    memset(&other, 0x55, sizeof other);
    REFUSES(position.cells = NULL, PLAYOUT_ERROR_NULL, "cells is null");
    REFUSES(position.size = 1, PLAYOUT_ERROR_SIZE, "the size is 1");
    REFUSES(position.size = 20, PLAYOUT_ERROR_SIZE, "from 2 to 19");
    REFUSES(position.size = -251, PLAYOUT_ERROR_SIZE, "-251");
    REFUSES(cells[24] = 3, PLAYOUT_ERROR_CELL, "cell 24, which is E1, holds 3");
    REFUSES(cells[0] = PLAYOUT_WHITE, PLAYOUT_ERROR_NO_LIBERTY, "A5 has no liberty");
    REFUSES(position.to_move = PLAYOUT_EMPTY, PLAYOUT_ERROR_COLOR, "to_move is 0");
    REFUSES(position.ko = 24, PLAYOUT_ERROR_KO, "no ko at E1");
    REFUSES(position.ko = AREA, PLAYOUT_ERROR_KO, "no point");
    REFUSES(position.komi = NAN, PLAYOUT_ERROR_KOMI, "komi");
    playout_position position = draw(KO, PLAYOUT_WHITE, 6);
    refused(playout_genmove(NULL, &position, &result), PLAYOUT_ERROR_NULL, "engine");
    refused(playout_genmove_gnugo(engine, NULL, &result), PLAYOUT_ERROR_NULL, "position");
    refused(playout_genmove(engine, &position, NULL), PLAYOUT_ERROR_NULL, "result");
    assert(memcmp(&result, &other, sizeof result) == 0);

    playout_engine *unmade = NULL;
    refused(playout_new(PLAYOUT_AUTO, 1, NULL), PLAYOUT_ERROR_NULL, "engine");
    refused(playout_new(-1, 1, &unmade), PLAYOUT_ERROR_OPTION, "no backend");
    refused(playout_new(PLAYOUT_SIMD, -1, &unmade), PLAYOUT_ERROR_OPTION, "threads");
    refused(playout_forget(unmade), PLAYOUT_ERROR_NULL, "engine");
    refused(playout_set_seed(unmade, 1), PLAYOUT_ERROR_NULL, "engine");
    refused(playout_set_seconds(engine, NAN), PLAYOUT_ERROR_OPTION, "seconds");
    refused(playout_set_search(engine, 2), PLAYOUT_ERROR_OPTION, "search");
    refused(playout_set_policy(engine, -1), PLAYOUT_ERROR_OPTION, "policy");
    refused(playout_set_memory(engine, 0), PLAYOUT_ERROR_OPTION, "MiB");
    playout_free(unmade);
}

int main(int count, char **arguments) {
    int has_gpu = count > 1 && strcmp(arguments[1], "gpu") == 0;
    assert(strcmp(playout_last_error(), "") == 0);
    playout_engine *engine = start(PLAYOUT_SIMD, 3000);
    bad_input_gets_its_code_and_writes_nothing(engine);
    values_are_for_the_side_to_move(engine);
    a_ko_binds_the_side_that_lost_it(engine);
    gnugos_board_gives_the_same_answer(engine);
    playout_free(engine);
    territory_rules_count_the_prisoners();
    a_dead_stone_is_captured_on_request();
    the_built_in_network_plays_at_a_level();
    if (count > 1 && !has_gpu) a_network_takes_the_place_of_playouts(arguments[1]);
    every_backend_gives_the_same_answer(has_gpu ? PLAYOUT_CUDA_BLOCK : PLAYOUT_SIMD);
    if (!has_gpu) refused(playout_new(PLAYOUT_CUDA, 0, &engine), PLAYOUT_ERROR_BACKEND, "no GPU support");
    return 0;
}
