using System;
using System.Runtime.InteropServices;
using static Wiles.Native;

namespace Wiles
{
    /// <summary>A project's asset files. A world does not need them once it is made.</summary>
    public sealed class Assets : IDisposable
    {
        internal IntPtr Raw { get; private set; }

        Assets(IntPtr raw) { Raw = Check(raw); }

        /// <summary>No assets yet.</summary>
        public Assets() : this(wiles_assets_new()) { }
        /// <summary>Every asset in a project's folder.</summary>
        public static Assets FromFolder(string folder) => new Assets(wiles_assets_from_folder(Utf8(folder)));
        /// <summary>The contents of a file made by <c>wiles pack</c>.</summary>
        public static Assets FromPack(byte[] bytes) => new Assets(wiles_assets_from_pack(bytes, (IntPtr)bytes.Length));
        /// <summary>Adds or replaces one file from memory.</summary>
        public void Add(string path, byte[] bytes) => Check(wiles_assets_add(Raw, Utf8(path), bytes, (IntPtr)bytes.Length));

        public void Dispose()
        {
            wiles_assets_free(Raw);
            Raw = IntPtr.Zero;
        }
    }

    /// <summary>Agents, their boards and events, and the clock. A host's methods cannot use their own world.</summary>
    public sealed class World : IDisposable
    {
        readonly Bridge bridge;
        GCHandle pinned;
        IntPtr raw;

        /// <summary>Compiles the assets against a manifest, given as the text of a host.ron.</summary>
        public World(string manifest, Assets assets, Host host, ulong seed = 0)
        {
            if (wiles_abi_version() != AbiVersion)
                throw new WilesException($"the library has ABI {wiles_abi_version()}, and this binding {AbiVersion}");
            bridge = new Bridge(host);
            pinned = GCHandle.Alloc(bridge);
            var callbacks = Bridge.Callbacks(pinned);
            raw = wiles_world_new(Utf8(manifest), assets.Raw, ref callbacks, seed);
            if (raw == IntPtr.Zero) pinned.Free();
            Check(raw);
        }

        /// <summary>Writes a manifest to a project's host.ron, keeping what designers have planned.</summary>
        public static void ExportManifest(string manifest, string folder) =>
            Check(wiles_export_manifest(Utf8(manifest), Utf8(folder)));

        /// <summary>Adds an agent from an agent file or a brain, named without its suffix.</summary>
        public ulong Spawn(string name)
        {
            ulong agent = wiles_spawn(raw, Utf8(name));
            Check(agent != 0);
            return agent;
        }

        /// <summary>Aborts what the agent runs and removes it.</summary>
        public void Despawn(ulong agent) => Finish(wiles_despawn(raw, agent));
        /// <summary>Moves the agent to a team.</summary>
        public void SetTeam(ulong agent, uint team) => Check(wiles_set_team(raw, agent, team));

        /// <summary>Writes a key, named as in expressions: alert, team.alert, world.alarm.</summary>
        public void Set(ulong agent, string key, Value value)
        {
            var scratch = new Scratch();
            try
            {
                var given = scratch.Raw(value);
                Check(wiles_set(raw, agent, Utf8(key), ref given));
            }
            finally { scratch.Dispose(); }
        }

        /// <summary>Reads a key.</summary>
        public Value Get(ulong agent, string key)
        {
            Check(wiles_get(raw, agent, Utf8(key), out var value));
            return Value.From(value);
        }

        /// <summary>Puts an event in an agent's inbox.</summary>
        public void Send(ulong to, string name, Value? payload = null, Value sender = default(Value))
        {
            var scratch = new Scratch();
            try
            {
                var from = scratch.Raw(sender);
                Check(wiles_send(raw, to, Utf8(name), ref from, payload.HasValue ? new[] { scratch.Raw(payload.Value) } : null));
            }
            finally { scratch.Dispose(); }
        }

        /// <summary>Runs one agent's brain.</summary>
        public Status Tick(ulong agent)
        {
            Finish(wiles_tick(raw, agent, out var status));
            return status;
        }

        /// <summary>Runs every agent's brain.</summary>
        public void TickAll() => Finish(wiles_tick_all(raw));
        /// <summary>Ends the frame: shared writes and events land, and the clock advances.</summary>
        public void Commit(double deltaSeconds) => Finish(wiles_commit(raw, deltaSeconds));
        /// <summary>Moves the agents to changed assets. If it throws, they run the old ones.</summary>
        public void Reload(Assets assets) => Finish(wiles_reload(raw, assets.Raw));
        /// <summary>The agents as text for a saved game.</summary>
        public string Save() => Text(wiles_save(raw));
        /// <summary>Replaces the agents with saved ones, under the present assets.</summary>
        public void Load(string saved) => Finish(wiles_load(raw, Utf8(saved)));
        /// <summary>A line for each warning about the assets or their run.</summary>
        public string Warnings => Text(wiles_warnings(raw));

        /// <summary>Reloads changes in the folder <paramref name="watch"/>, and lets the editor attach if asked.</summary>
        public void OpenLink(string name, string watch = null, bool listen = false, ushort port = 0, string token = null)
        {
            var scratch = new Scratch();
            try
            {
                var options = new LinkOptions
                {
                    name = scratch.Text(name), watch = scratch.Text(watch), token = scratch.Text(token),
                    port = port, listen = (byte)(listen ? 1 : 0),
                };
                Check(wiles_link_open(raw, ref options));
            }
            finally { scratch.Dispose(); }
        }

        /// <summary>Call once a frame. False while the editor has the game paused: neither tick nor commit then.</summary>
        public bool UpdateLink()
        {
            Finish(wiles_link_update(raw, out byte runs));
            return runs != 0;
        }

        /// <summary>Gives an agent or an object a name for the editor to show.</summary>
        public void NameInLink(Value entity, string name)
        {
            var given = new RawValue { kind = entity.Kind, id = entity.Id };
            Check(wiles_link_name(raw, ref given, Utf8(name)));
        }

        /// <summary>Lines for the log about reloads and editors since the last call.</summary>
        public string TakeLinkNotices() => Text(wiles_link_notices(raw));

        /// <summary>Frees the world and closes its link, without aborting its actions.</summary>
        public void Dispose()
        {
            if (raw == IntPtr.Zero) return;
            Check(wiles_world_free(raw));
            raw = IntPtr.Zero;
            pinned.Free();
        }

        void Finish(byte succeeded)
        {
            Check(succeeded);
            bridge.Rethrow();
        }
    }
}
