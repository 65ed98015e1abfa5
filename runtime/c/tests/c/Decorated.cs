// A decorator that holds its child for a tick. Usage: mono Decorated.exe PROJECT
using System;
using System.IO;
using Wiles;

class Decorated : Host
{
    public override Status Step(Call action)
    {
        int steps = action.GetMemory(0) + 1;
        action.SetMemory(0, steps);
        if (action.Name == "Try")
        {
            Console.Write("try ");
            return steps == 2 ? Status.Failure : Status.Running;
        }
        Console.Write($"{action.Child?.ToString()[0] ?? '-'} ");
        if (steps == 1) action.HoldChild();
        return action.Child ?? Status.Running;
    }

    static void Main(string[] args)
    {
        var world = new World(File.ReadAllText(Path.Combine(args[0], "host.ron")), Assets.FromFolder(args[0]), new Decorated());
        world.Spawn("trier");
        for (int tick = 0; tick < 4; tick++)
        {
            world.TickAll();
            world.Commit(0.1);
            Console.Write("| ");
        }
    }
}
