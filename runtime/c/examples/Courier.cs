// A courier who walks, waits at a door and hides. Usage: mono Courier.exe PROJECT_FOLDER
using System;
using System.IO;
using Wiles;

class Courier : Host
{
    int tick;

    public override void Start(Call action) =>
        Console.WriteLine($"{tick} start {action.Name}" + (action.Name == "Walk" ? $" {action["steps"].Int}" : ""));

    public override Status Step(Call action)
    {
        if (action.Name == "Walk")
        {
            action.SetMemory(0, action.GetMemory(0) + 1);
            if (action.GetMemory(0) < action["steps"].Int) return Status.Running;
        }
        else if (action.Name == "Grab") action["weight"] = 2 + tick % 3;
        else return Status.Running;
        Console.WriteLine($"{tick} finish {action.Name}");
        return Status.Success;
    }

    public override void Abort(Call action, string reason) => Console.WriteLine($"{tick} abort {action.Name}");

    public override bool Condition(Call query) => tick % 4 == 0;

    static void Main(string[] args)
    {
        var game = new Courier();
        string manifest = File.ReadAllText(Path.Combine(args[0], "host.ron"));
        using (var assets = Assets.FromFolder(args[0]))
        using (var world = new World(manifest, assets, game, seed: 7))
        {
#if DEBUG
            world.OpenLink("Courier", watch: args[0], listen: true);
#endif
            Agent courier = world.Spawn("courier");
            while (game.tick < 26)
            {
                if (!world.UpdateLink()) continue; // paused from the editor
                world.Set(courier, "danger", game.tick >= 15 && game.tick < 18 ? 1f : 0f);
                world.TickAll();
                world.Commit(0.1);
                game.tick++;
            }
        }
    }
}
