/* Records to the file that it is given, across a loaded save, with no link. */
#include "wiles.h"

int main(int count, char **args) {
    const char tree[] = "(version: 1, id: \"moth\", root: \"w\", nodes: [(id: \"w\", kind: Wait(secs: 1))])";
    WilesAssets *assets = wiles_assets_new();
    if (count != 2 || !wiles_assets_add(assets, "moth.tree.ron", (const uint8_t *)tree, sizeof tree - 1)) return 1;
    WilesWorld *world = wiles_world_new("(version: 1)", assets, &(WilesHost){.size = sizeof(WilesHost)}, 0);
    if (wiles_save_recording(world, args[1]) || wiles_record_last(world, -1)) return 2;
    if (!wiles_record(world, args[1]) || !wiles_spawn(world, "moth")) return 3;
    for (int frame = 0; frame < 20; frame++) {
        if (frame == 5 && !wiles_load(world, wiles_save(world))) return 4;
        if (frame == 9 && !(wiles_mark(world, "Odd") && wiles_log(world, 0, "A lamp is lit"))) return 5;
        if (!wiles_tick_all(world) || !wiles_commit(world, 0.1)) return 6;
    }
    wiles_assets_free(assets);
    return !wiles_stop_recording(world) || !wiles_world_free(world);
}
