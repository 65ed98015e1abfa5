/* Runs until an editor has attached, pushed assets that spawn `pushed`, and paused it. */
#include <stdio.h>
#include <unistd.h>

#include "wiles.h"

int main(void) {
    WilesAssets *assets = wiles_assets_new();
    WilesWorld *world = wiles_world_new("(version: 1)", assets, &(WilesHost){.size = sizeof(WilesHost)}, 0);
    WilesLinkOptions link = {.size = sizeof link, .name = "From C", .listen = true};
    if (!wiles_link_open(world, &link)) return 1;
    bool runs = true, has_spawned = false;
    for (int frame = 0; frame < 20000 && (runs || !has_spawned); frame++) {
        if (!wiles_link_update(world, &runs)) return 1;
        has_spawned = has_spawned || wiles_spawn(world, "pushed");
        fputs(wiles_link_take_notices(world), stdout);
        usleep(5000);
    }
    wiles_assets_free(assets);
    return !wiles_world_free(world) || runs || !has_spawned;
}
