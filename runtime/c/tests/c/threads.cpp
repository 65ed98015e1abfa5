// From C++: a world that is ticked on threads stays equal to one that is not.
#include <thread>
#include <vector>

#include "expect.h"

static const char *MANIFEST = R"((version: 1, keys: [(name: "loads", type: Int, scope: World)],
    actions: [(name: "Carry", memory: 1)]))";
static const char *TREE = R"((version: 1, id: "ant", root: "top", nodes: [
    (id: "top", kind: Sequence, children: ["carry", "count"]), (id: "carry", kind: Action(name: "Carry")),
    (id: "count", kind: Set(key: "world.loads", op: Add, value: 1))]))";
enum { AGENTS = 100, BATCH = 16, FRAMES = 20 };

static uint32_t carry(void *steps, WilesCall *call) {
    ++*static_cast<int *>(steps);
    return ++*wiles_call_memory(call, 0) > wiles_call_agent(call) % 5 ? WILES_SUCCESS : WILES_RUNNING;
}

static void on_threads(void *total, const WilesBatches *batches, size_t count) {
    std::vector<int> steps(count);
    std::vector<std::thread> threads;
    for (size_t index = 0; index < count; index++)
        threads.emplace_back([=, &steps] { EXPECT(wiles_batch_tick(batches, index, &steps[index])); });
    for (auto &thread : threads) thread.join();
    for (int of_batch : steps) {
        EXPECT(of_batch > 0 && of_batch <= BATCH);
        *static_cast<int *>(total) += of_batch;
    }
    FAILS(wiles_batch_tick(batches, 0, total), "ticked already");
    FAILS(wiles_batch_tick(batches, count, total), "no batch 7");
}

int main() {
    int serial_steps = 0, parallel_steps = 0;
    WilesHost host = {};
    host.size = sizeof host;
    host.user = &serial_steps;
    host.step = carry;
    WilesAssets *assets = wiles_assets_new();
    EXPECT(wiles_assets_add(assets, "ant.tree.ron", reinterpret_cast<const uint8_t *>(TREE), strlen(TREE)));
    WilesWorld *serial = wiles_world_new(MANIFEST, assets, &host, 1);
    WilesWorld *parallel = wiles_world_new(MANIFEST, assets, &host, 1);
    for (int nth = 0; nth < AGENTS; nth++) EXPECT(wiles_spawn(serial, "ant") && wiles_spawn(parallel, "ant"));
    for (int frame = 0; frame < FRAMES; frame++) {
        EXPECT(wiles_tick_all(serial) && wiles_commit(serial, 0.1));
        EXPECT(wiles_state_hash(serial) != wiles_state_hash(parallel));
        EXPECT(wiles_tick_in_batches(parallel, BATCH, on_threads, &parallel_steps) && wiles_commit(parallel, 0.1));
        EXPECT(wiles_state_hash(serial) == wiles_state_hash(parallel));
    }
    EXPECT(serial_steps == AGENTS * FRAMES && parallel_steps == serial_steps);
    auto idle = [](void *, const WilesBatches *, size_t) {};
    FAILS(wiles_tick_in_batches(parallel, BATCH, idle, nullptr), "did not tick batch 0");
    puts("passed");
}
