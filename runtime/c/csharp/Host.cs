using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Wiles
{
    /// <summary>How an action or a brain stands after a tick.</summary>
    public enum Status : uint { Running, Success, Failure }

    /// <summary>
    /// What the game does for its agents. Every action that starts ends exactly once, in Step or in Abort.
    /// An exception fails the leaf, and is thrown again by the World's method once that has finished.
    /// </summary>
    public abstract class Host
    {
        /// <summary>An action starts. Its first step follows at once.</summary>
        public virtual void Start(Call action) { }
        /// <summary>One tick of an action.</summary>
        public abstract Status Step(Call action);
        /// <summary>An action ends unfinished, for a reason such as "Preempted" or "Despawned".</summary>
        public virtual void Abort(Call action, string reason) { }
        /// <summary>An action of a loaded game is about to be stepped. By default it starts over.</summary>
        public virtual void Resume(Call action)
        {
            action.ClearMemory();
            Start(action);
        }
        /// <summary>Answers a condition.</summary>
        public virtual bool Condition(Call query) { throw Unanswered(query); }
        /// <summary>Answers a function.</summary>
        public virtual Value Function(Call query) { throw Unanswered(query); }
        /// <summary>Answers a property of <c>query["entity"]</c>.</summary>
        public virtual Value Property(Call query) { throw Unanswered(query); }
        /// <summary>Whether an object is still in the game.</summary>
        public virtual bool Exists(ulong number) => true;
        /// <summary>The agents that an event sent this far reaches.</summary>
        public virtual IEnumerable<ulong> AgentsNear(ulong sender, float radius) => new ulong[0];
        /// <summary>A Log node ran.</summary>
        public virtual void Log(ulong agent, string line) { }

        static Exception Unanswered(Call query) => new WilesException($"the host does not answer `{query.Name}`");
    }

    /// <summary>One action or question. It can be used only until the host's method returns.</summary>
    public struct Call
    {
        readonly Bridge bridge;
        readonly long serial;

        internal Call(Bridge bridge, long serial)
        {
            this.bridge = bridge;
            this.serial = serial;
        }

        IntPtr Raw => bridge.CallNumbered(serial);

        /// <summary>Whose it is.</summary>
        public ulong Agent => Native.wiles_call_agent(Raw);
        /// <summary>Its name in the manifest.</summary>
        public string Name => bridge.NameAt(Native.wiles_call_name(Raw));
        /// <summary>Its index among the manifest's declarations of its kind.</summary>
        public int Index => (int)Native.wiles_call_index(Raw);
        /// <summary>Tells this start of an action from every other, also across saved games.</summary>
        public ulong Handle => Native.wiles_call_handle(Raw);
        /// <summary>The game time since the agent's previous tick.</summary>
        public float DeltaSeconds => Native.wiles_call_dt_secs(Raw);

        /// <summary>Reads an argument, or writes an out or inout one through to its key.</summary>
        public Value this[string param]
        {
            get
            {
                Native.Check(Native.wiles_call_arg(Raw, Native.Utf8(param), out var raw));
                return Value.From(raw);
            }
            set
            {
                var scratch = new Scratch();
                try
                {
                    var raw = scratch.Raw(value);
                    Native.Check(Native.wiles_call_set_arg(Raw, Native.Utf8(param), ref raw));
                }
                finally { scratch.Dispose(); }
            }
        }

        /// <summary>A word of the action's memory: zero at the start, and saved with the agent.</summary>
        public int GetMemory(int word) => Marshal.ReadInt32(Native.Check(Word(word)));
        /// <summary>Writes a word of the action's memory.</summary>
        public void SetMemory(int word, int value) => Marshal.WriteInt32(Native.Check(Word(word)), value);

        IntPtr Word(int word) => Native.wiles_call_memory(Raw, (IntPtr)word);

        internal void ClearMemory()
        {
            for (int word = 0; Word(word) != IntPtr.Zero; word++) SetMemory(word, 0);
        }

        internal void Answer(Value value)
        {
            var scratch = new Scratch();
            try
            {
                var raw = scratch.Raw(value);
                Native.Check(Native.wiles_call_answer(Raw, ref raw));
            }
            finally { scratch.Dispose(); }
        }
    }

    /// <summary>Ahead-of-time compilers know a callback by an attribute of this name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    /// <summary>Carries callbacks to a Host, and lets no exception into native code.</summary>
    sealed class Bridge
    {
        readonly Host host;
        readonly Dictionary<IntPtr, string> names = new Dictionary<IntPtr, string>();
        IntPtr call;
        long serial;
        Exception thrown;

        public Bridge(Host host) { this.host = host; }

        public IntPtr CallNumbered(long number) =>
            number == serial ? call : throw new InvalidOperationException("The call is over.");

        public string NameAt(IntPtr text) => names.TryGetValue(text, out var name) ? name : names[text] = Native.Text(text);

        public void Rethrow()
        {
            var first = thrown;
            thrown = null;
            if (first != null) System.Runtime.ExceptionServices.ExceptionDispatchInfo.Capture(first).Throw();
        }

        static T Run<A, T>(IntPtr user, IntPtr call, A argument, Func<Host, Call, A, T> work, T otherwise)
        {
            var bridge = (Bridge)GCHandle.FromIntPtr(user).Target;
            bridge.call = call;
            try { return work(bridge.host, new Call(bridge, bridge.serial), argument); }
            catch (Exception exception)
            {
                bridge.thrown = bridge.thrown ?? exception;
                return otherwise;
            }
            finally { bridge.serial++; }
        }

        const CallingConvention C = CallingConvention.Cdecl;
        [UnmanagedFunctionPointer(C)] delegate void OnCall(IntPtr user, IntPtr call);
        [UnmanagedFunctionPointer(C)] delegate Status OnStep(IntPtr user, IntPtr call);
        [UnmanagedFunctionPointer(C)] delegate void OnAbort(IntPtr user, IntPtr call, IntPtr reason);
        [UnmanagedFunctionPointer(C)] delegate byte OnCondition(IntPtr user, IntPtr call);
        [UnmanagedFunctionPointer(C)] delegate byte OnExists(IntPtr user, ulong number);
        [UnmanagedFunctionPointer(C)] delegate void OnNear(IntPtr user, IntPtr call, float radius);
        [UnmanagedFunctionPointer(C)] delegate void OnLog(IntPtr user, ulong agent, IntPtr line);

        [MonoPInvokeCallback(typeof(OnCall))]
        static void Start(IntPtr user, IntPtr call) => Run(user, call, 0, (h, c, _) => { h.Start(c); return 0; }, 0);

        [MonoPInvokeCallback(typeof(OnStep))]
        static Status Step(IntPtr user, IntPtr call) => Run(user, call, 0, (h, c, _) => h.Step(c), Status.Failure);

        [MonoPInvokeCallback(typeof(OnAbort))]
        static void Abort(IntPtr user, IntPtr call, IntPtr reason) =>
            Run(user, call, reason, (h, c, why) => { h.Abort(c, Native.Text(why)); return 0; }, 0);

        [MonoPInvokeCallback(typeof(OnCall))]
        static void Resume(IntPtr user, IntPtr call) => Run(user, call, 0, (h, c, _) => { h.Resume(c); return 0; }, 0);

        [MonoPInvokeCallback(typeof(OnCondition))]
        static byte Condition(IntPtr user, IntPtr call) => (byte)Run(user, call, 0, (h, c, _) => h.Condition(c) ? 1 : 0, 0);

        [MonoPInvokeCallback(typeof(OnCall))]
        static void Function(IntPtr user, IntPtr call) =>
            Run(user, call, 0, (h, c, _) => { c.Answer(h.Function(c)); return 0; }, 0);

        [MonoPInvokeCallback(typeof(OnCall))]
        static void Property(IntPtr user, IntPtr call) =>
            Run(user, call, 0, (h, c, _) => { c.Answer(h.Property(c)); return 0; }, 0);

        [MonoPInvokeCallback(typeof(OnExists))]
        static byte Exists(IntPtr user, ulong number) =>
            (byte)Run(user, IntPtr.Zero, number, (h, c, it) => h.Exists(it) ? 1 : 0, 0);

        [MonoPInvokeCallback(typeof(OnNear))]
        static void AgentsNear(IntPtr user, IntPtr call, float radius) => Run(user, call, radius, (h, c, reach) =>
        {
            c.Answer(Value.List(h.AgentsNear(c.Agent, reach).Select(Value.Agent).ToArray()));
            return 0;
        }, 0);

        [MonoPInvokeCallback(typeof(OnLog))]
        static void Log(IntPtr user, ulong agent, IntPtr line) =>
            Run(user, IntPtr.Zero, line, (h, c, text) => { h.Log(agent, Native.Text(text)); return 0; }, 0);

        // Held here so that they are never collected.
        static readonly Delegate[] All =
        {
            (OnCall)Start, (OnStep)Step, (OnAbort)Abort, (OnCall)Resume, (OnCondition)Condition,
            (OnCall)Function, (OnCall)Property, (OnExists)Exists, (OnNear)AgentsNear, (OnLog)Log,
        };

        public static Native.RawHost Callbacks(GCHandle bridge)
        {
            var at = Array.ConvertAll(All, callback => Marshal.GetFunctionPointerForDelegate(callback));
            return new Native.RawHost
            {
                user = GCHandle.ToIntPtr(bridge), start = at[0], step = at[1], abort = at[2], resume = at[3],
                condition = at[4], function = at[5], property = at[6], exists = at[7], agentsNear = at[8], log = at[9],
            };
        }
    }
}
