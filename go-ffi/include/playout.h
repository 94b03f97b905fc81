/* Playout's Go engine for C and C++. Link libplayout.a.
 *
 * Every function that returns int returns PLAYOUT_OK or an error, and after an error has written
 * nothing. One engine serves one thread at a time; different engines are independent. */

#ifndef PLAYOUT_H
#define PLAYOUT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    PLAYOUT_OK = 0,
    PLAYOUT_ERROR_NULL = 1,       /* A pointer is null. */
    PLAYOUT_ERROR_SIZE = 2,       /* The size is not from 2 to 19. */
    PLAYOUT_ERROR_CELL = 3,       /* A cell is not empty, white or black. */
    PLAYOUT_ERROR_NO_LIBERTY = 4, /* A group has no liberty. */
    PLAYOUT_ERROR_COLOR = 5,      /* The side to move is not white or black. */
    PLAYOUT_ERROR_KO = 6,         /* There is no ko at the ko point. */
    PLAYOUT_ERROR_KOMI = 7,       /* Komi is not from -1000 to 1000. */
    PLAYOUT_ERROR_OPTION = 8,     /* An option is unknown or out of range. */
    PLAYOUT_ERROR_BACKEND = 9,    /* The backend is missing, or cannot do what is asked. */
    PLAYOUT_ERROR_INTERNAL = 10,  /* A fault in the library. Free the engine. */
    PLAYOUT_ERROR_NETWORK = 11    /* The network cannot be read, or its answer is not finite. */
};

/* Cells and colours. They equal GNU Go's EMPTY, WHITE and BLACK. */
enum { PLAYOUT_EMPTY = 0, PLAYOUT_WHITE = 1, PLAYOUT_BLACK = 2 };

/* All backends play the same games. PLAYOUT_AUTO takes the widest vectors. PLAYOUT_CUDA runs playouts and
 * networks on the first GPU, and leaves the thread's current CUDA context as it was. PLAYOUT_CUDA_BLOCK is the
 * slower kernel, for boards up to 15x15. */
enum { PLAYOUT_AUTO = 0, PLAYOUT_SCALAR = 1, PLAYOUT_SIMD = 2, PLAYOUT_CUDA = 3, PLAYOUT_CUDA_BLOCK = 4 };
enum { PLAYOUT_MCTS = 0, PLAYOUT_FLAT = 1 };
enum { PLAYOUT_PATTERN = 0, PLAYOUT_UNIFORM = 1, PLAYOUT_LIBERTY = 2 };

enum {
    PLAYOUT_NONE = -1, /* A pass, or no ko, on a plain array. */
    PLAYOUT_MAX_CANDIDATES = 362
};

typedef struct playout_engine playout_engine;

typedef struct playout_position {
    const unsigned char *cells;
    int size;
    int to_move;
    int ko; /* Where the last move took a ko's stone. The side that took it may play there. */
    double komi;
} playout_position;

/* The values are for the side to move, and are 0 without playouts. With a network, playouts are visits. */
typedef struct playout_candidate {
    int move;
    uint64_t playouts;
    double winrate; /* From 0 to 1. */
    double score;   /* The mean lead in points, komi included. */
} playout_candidate;

typedef struct playout_result {
    int move;
    int resigns; /* Nonzero if the game is hopeless. The move is then the best there is. */
    double winrate;
    int count;
    playout_candidate candidates[PLAYOUT_MAX_CANDIDATES]; /* Every legal move and the pass, best first. */
} playout_result;

/* With 0 threads, all cores are used. */
int playout_new(int backend, int threads, playout_engine **engine);

/* Takes null too. */
void playout_free(playout_engine *engine);

/* A search ends at the first of its limits. 0 lifts a limit; with neither, a move gets 100,000
 * playouts, or 400,000 if the policy is not PLAYOUT_PATTERN. */
int playout_set_playouts(playout_engine *engine, uint64_t playouts);
int playout_set_seconds(playout_engine *engine, double seconds);

/* The defaults are PLAYOUT_MCTS, PLAYOUT_PATTERN (PLAYOUT_UNIFORM on the block kernel), a seed of 0
 * and 512 MiB for the tree. */
int playout_set_search(playout_engine *engine, int search);
int playout_set_policy(playout_engine *engine, int policy);
int playout_set_seed(playout_engine *engine, uint64_t seed);
int playout_set_memory(playout_engine *engine, uint64_t mebibytes);

/* Searches with a KataGo network, from a .bin.gz or .txt.gz file whose path is in UTF-8. A null path goes
 * back to playouts. With a network, a search ends at its visits or its seconds. 0 lifts the limit on visits;
 * with neither limit, a move takes a second or two on one core. */
int playout_set_network(playout_engine *engine, const char *path);
int playout_set_visits(playout_engine *engine, uint64_t visits);

/* Searches with the built-in network, which is far stronger than playouts. Boards smaller than 7x7 are still
 * left to playouts. */
int playout_set_built_in_network(playout_engine *engine);

/* From 1 for a beginner to 10, the default, for full strength. Below 10, a move needs a network, and need not
 * be the first candidate. */
int playout_set_level(playout_engine *engine, int level);

/* "chinese" (the default), "japanese", "korean", "aga", "new-zealand" or "tromp-taylor". Add any points
 * that White gets for a handicap to the komi. */
int playout_set_rules(playout_engine *engine, const char *name);

/* The stones that each side has captured before the next position, which Japanese and Korean rules count.
 * Without this call, the engine counts the captures that it has seen in the game. */
int playout_set_prisoners(playout_engine *engine, int by_black, int by_white);

/* If nonzero, the engine captures the opponent's dead stones before it passes. The default is 0. */
int playout_set_capture_dead(playout_engine *engine, int captures);

/* Chooses a move. There are size * size cells, row by row from the upper left. A point is an index of
 * them, or PLAYOUT_NONE.
 *
 * If the board follows from the last call's by the move that it returned, perhaps with one by the
 * opponent, the engine takes them for one game: it keeps its tree, knows of a pass, and repeats no
 * board of that game. */
int playout_genmove(playout_engine *engine, const playout_position *position, playout_result *result);

/* The same for GNU Go 3.8's `board`, of 421 cells. A point is its POS(i, j), or its PASS_MOVE. */
int playout_genmove_gnugo(playout_engine *engine, const playout_position *position, playout_result *result);

/* Forgets the game, so that the next answer owes nothing to earlier ones. */
int playout_forget(playout_engine *engine);

/* The cause of this thread's last error, in UTF-8. The next error overwrites it in place. */
const char *playout_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
