/* A courier who walks, waits at a door and hides. Usage: courier PROJECT_FOLDER */
#include <stdio.h>
#include <stdlib.h>

#include "wiles.h"

static const char *MANIFEST =
    "(version: 1, keys: [(name: \"danger\", type: Float)], conditions: [(name: \"DoorOpen\")],"
    " actions: [(name: \"Walk\", params: [(name: \"steps\", type: Int)], memory: 1),"
    "           (name: \"Grab\", params: [(name: \"weight\", type: Int, direction: Out)]),"
    "           (name: \"Hide\")])";
enum { WALK, GRAB, HIDE }; /* in the manifest's order */

typedef struct { int tick; } Game;

static void check(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", wiles_last_error());
        exit(1);
    }
}

static int steps_of(WilesCall *walk) {
    WilesValue steps;
    check(wiles_call_arg(walk, "steps", &steps));
    return steps.integer;
}

static void on_start(void *game, WilesCall *call) {
    printf("%d start %s", ((Game *)game)->tick, wiles_call_name(call));
    if (wiles_call_index(call) == WALK) printf(" %d", steps_of(call));
    printf("\n");
}

static uint32_t on_step(void *game, WilesCall *call) {
    int tick = ((Game *)game)->tick;
    if (wiles_call_index(call) == WALK) {
        int taken = (int)++*wiles_call_memory(call, 0);
        if (taken < steps_of(call)) return WILES_RUNNING;
    } else if (wiles_call_index(call) == GRAB) {
        check(wiles_call_set_arg(call, "weight", &(WilesValue){.kind = WILES_INT, .integer = 2 + tick % 3}));
    } else {
        return WILES_RUNNING;
    }
    printf("%d finish %s\n", tick, wiles_call_name(call));
    return WILES_SUCCESS;
}

static void on_abort(void *game, WilesCall *call, const char *reason) {
    (void)reason;
    printf("%d abort %s\n", ((Game *)game)->tick, wiles_call_name(call));
}

static bool is_door_open(void *game, WilesCall *call) {
    (void)call;
    return ((Game *)game)->tick % 4 == 0;
}

int main(int argc, char **argv) {
    const char *folder = argc > 1 ? argv[1] : ".";
    Game game = {0};
    WilesHost host = {.size = sizeof host, .user = &game, .start = on_start, .step = on_step,
                      .abort = on_abort, .condition = is_door_open};

    WilesAssets *assets = wiles_assets_from_folder(folder);
    check(assets);
    WilesWorld *world = wiles_world_new(MANIFEST, assets, &host, 7);
    wiles_assets_free(assets);
    check(world);
#ifndef NDEBUG
    WilesLinkOptions link = {.size = sizeof link, .name = "Courier", .watch = folder, .listen = true};
    check(wiles_link_open(world, &link));
#endif
    WilesAgent courier = wiles_spawn(world, "courier");
    check(courier);

    while (game.tick < 26) {
        bool runs;
        check(wiles_link_update(world, &runs));
        if (!runs) continue; /* paused from the editor: a real game would draw a frame here */
        float danger = game.tick >= 15 && game.tick < 18;
        check(wiles_set_float(world, courier, "danger", danger));
        check(wiles_tick_all(world));
        check(wiles_commit(world, 0.1));
        game.tick++;
    }
    wiles_world_free(world);
    return 0;
}
