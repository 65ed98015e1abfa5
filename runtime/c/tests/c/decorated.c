/* A decorator that holds its child for a tick. Usage: decorated PROJECT MANIFEST_TEXT */
#include "expect.h"

static uint32_t on_step(void *user, WilesCall *call) {
    uint32_t steps = ++*wiles_call_memory(call, 0), child = WILES_RUNNING;
    if (!strcmp(wiles_call_name(call), "Try")) {
        printf("try ");
        return steps == 2 ? WILES_FAILURE : WILES_RUNNING;
    }
    printf("%c ", wiles_call_child(call, &child) ? "RSF"[child] : '-');
    if (steps == 1) EXPECT(wiles_call_hold_child(call));
    return child;
}

int main(int argc, char **argv) {
    WilesHost host = {.size = sizeof host, .step = on_step};
    WilesWorld *world = wiles_world_new(argv[2], wiles_assets_from_folder(argv[1]), &host, 0);
    EXPECT(world && wiles_spawn(world, "trier"));
    for (int tick = 0; tick < 4; tick++) {
        EXPECT(wiles_tick_all(world) && wiles_commit(world, 0.1));
        printf("| ");
    }
}
