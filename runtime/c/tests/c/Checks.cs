// Everything that the example leaves out, and misuse. Usage: mono Checks.exe PROJECT
using System;
using System.Collections.Generic;
using System.IO;
using Wiles;

class Checks : Host
{
    Agent listener;
    int counted;
    bool throws;
    string logged, aborted;
    Call kept;
    World own;

    public override Status Step(Call action)
    {
        if (throws) throw new FormatException("from the game");
        Expect(own.IsAlive(action.Agent) && own.IsAlive(listener) && !own.IsAlive(new Agent(77)));
        kept = action;
        action.SetMemory(0, counted = action.GetMemory(0) + 1);
        return Status.Running;
    }

    public override void Abort(Call action, string reason) => aborted = reason;
    public override Value Function(Call query) =>
        query.Name == "doors" ? Value.List(Value.Object(30), Value.Object(20)) : 2 * query["n"].Float;
    public override Value Property(Call query) => (float)query["entity"].ObjectNumber;
    public override IEnumerable<Agent> AgentsNear(Agent sender, float radius) => new[] { listener };
    public override void Log(Agent agent, string line) => logged = line;

    static void Expect(bool holds, [System.Runtime.CompilerServices.CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"line {line}");
    }

    static bool Throws<T>(Action work, string words) where T : Exception
    {
        try { work(); } catch (T thrown) { return thrown.Message.Contains(words); }
        return false;
    }

    static void Main(string[] args)
    {
        var game = new Checks();
        var assets = Assets.FromFolder(args[0]);
        Expect(Throws<WilesException>(() => new World("(version: 1)", assets, game), "no action `Count`"));
        var world = game.own = new World(File.ReadAllText(Path.Combine(args[0], "host.ron")), assets, game);
        Action frame = () => { GC.Collect(); world.TickAll(); world.Commit(0.1); };
        world.SetShared("world.night", true);
        world.SetShared("team.score", 8, team: 5);
        Expect(world.GetShared("world.night").Bool && world.GetShared("team.score", 5).Int == 8);
        Expect(world.GetShared("team.score").Int == 0);
        Agent ringer = world.Spawn("ringer");
        game.listener = world.Spawn("listener");

        world.Set(ringer, "route", Value.List(Value.Vec3(1, 2, 3), Value.Vec3(4, 5, 6)));
        Expect(world.Get(ringer, "route").Items[1].Z == 6);
        world.Set(ringer, "name", "Zoë 猫");
        world.Set(ringer, "door", game.listener);
        Expect(world.Get(ringer, "door").Agent == game.listener && game.listener.Index == 1);
        Expect(Throws<InvalidOperationException>(() => Expect(world.Get(ringer, "door").Bool), "kind Agent is no bool"));
        world.Set(ringer, "door", Value.Object(100));
        world.Send(ringer, "bell", 3);
        frame();
        frame();
        Expect(world.Get(ringer, "total").Float == 126 && world.Get(game.listener, "mood").Text == "Cross");
        Expect(game.logged == "I am Zoë 猫" && game.counted == 2 && world.Warnings() == "");
        Expect(Throws<InvalidOperationException>(() => game.kept.GetMemory(0), "over"));

        world.Reload(assets);
        frame();
        Expect(game.counted == 3);
        string saved = world.Save();
        game.throws = true;
        Expect(Throws<FormatException>(world.TickAll, "from the game"));
        world.Load(saved);
        Expect(Throws<FormatException>(() => world.TickInBatches(1), "from the game"));
        game.throws = false;
        world.Load(saved, number => null);
        Expect(world.Get(ringer, "door").Kind == ValueKind.None);
        world.Load(saved, number => number + 7);
        Expect(world.Get(ringer, "door").ObjectNumber == 107);
        world.Load(saved);
        world.TickAll();
        ulong serial = world.StateHash();
        Expect(game.counted == 1);
        world.Load(saved);
        Expect(world.StateHash() != serial);
        world.TickInBatches(1);
        Expect(world.StateHash() == serial);

        world.OpenLink("From C#", listen: true);
        world.SetLinkName(ringer, "Zoë");
        Expect(world.UpdateLink() && world.TakeLinkNotices() == "");
        Expect(Directory.GetFiles(Environment.GetEnvironmentVariable("WILES_LINK_DIR")).Length == 1);
        string recording = Path.Combine(Environment.GetEnvironmentVariable("WILES_LINK_DIR"), "game.replay");
        Expect(Throws<WilesException>(() => world.SaveRecording(recording), "not being recorded"));
        world.RecordLast(TimeSpan.FromMinutes(1));
        world.Mark("Zoë rings");
        world.SaveRecording(recording);
        world.StopRecording();
        Expect(File.ReadAllText(recording).StartsWith("WILESREC"));
        world.Record(recording);
        world.Despawn(ringer);
        Expect(game.aborted == "Despawned" && !world.IsAlive(ringer) && world.IsAlive(game.listener));
        world.Load(saved);
        Expect(world.IsAlive(ringer));
        // As if the save were from when the listener had another file, which is gone.
        string older = saved.Replace("\"listener", "\"older");
        var heirs = new System.Collections.Generic.Dictionary<string, string> { { "older", "listener" } };
        Expect(world.LoadReplacing(older, heirs).StartsWith($"replaced {game.listener.Id} older.") && world.IsAlive(game.listener));
        Expect(world.LoadReplacing(older, null, true).StartsWith("dropped") && !world.IsAlive(game.listener));
        world.Dispose();
        assets.Dispose();
        Expect(Throws<WilesException>(world.TickAll, "`world` is NULL"));
        Console.WriteLine("passed");
    }
}
