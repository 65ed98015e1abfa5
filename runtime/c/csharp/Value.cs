using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Wiles
{
    /// <summary>The type of a value. Later releases may add more.</summary>
    public enum ValueKind : uint { None, Bool, Int, Float, Vec2, Vec3, Text, Enum, Agent, Object, List }

    /// <summary>A value of any type. The default is the entity <c>none</c>. Reading it as another type throws.</summary>
    public struct Value
    {
        // Its pointers are never set: text and items stand for them.
        Native.RawValue raw;
        string text;
        Value[] items;

        public ValueKind Kind => raw.kind;
        public bool Bool => Checked(Kind == ValueKind.Bool, "bool", raw.integer != 0);
        public int Int => Checked(Kind == ValueKind.Int, "int", raw.integer);
        /// <summary>A float, or an int as one.</summary>
        public float Float => Kind == ValueKind.Int ? raw.integer : Checked(Kind == ValueKind.Float, "float", raw.x);
        public float X => Checked(Kind == ValueKind.Vec2 || Kind == ValueKind.Vec3, "vector", raw.x);
        public float Y => Checked(Kind == ValueKind.Vec2 || Kind == ValueKind.Vec3, "vector", raw.y);
        public float Z => Checked(Kind == ValueKind.Vec3, "Vec3", raw.z);
        /// <summary>A text, or an enum value's name.</summary>
        public string Text => Checked(Kind == ValueKind.Text || Kind == ValueKind.Enum, "text", text);
        public Agent Agent => Checked(Kind == ValueKind.Agent, "agent", new Agent(raw.id));
        /// <summary>The game's own number for an object.</summary>
        public ulong ObjectNumber => Checked(Kind == ValueKind.Object, "object", raw.id);
        public IReadOnlyList<Value> Items => Checked(Kind == ValueKind.List, "list", items);

        T Checked<T>(bool fits, string wanted, T value) =>
            fits ? value : throw new InvalidOperationException($"A value of kind {Kind} is no {wanted}.");

        public static implicit operator Value(bool flag) => new Value { raw = { kind = ValueKind.Bool, integer = flag ? 1 : 0 } };
        public static implicit operator Value(int number) => new Value { raw = { kind = ValueKind.Int, integer = number } };
        public static implicit operator Value(float number) => new Value { raw = { kind = ValueKind.Float, x = number } };
        /// <summary>Also taken as an enum value's name.</summary>
        public static implicit operator Value(string text) => new Value { raw = { kind = ValueKind.Text }, text = text };
        public static implicit operator Value(Agent agent) => new Value { raw = { kind = ValueKind.Agent, id = agent.Id } };
        public static Value Vec2(float x, float y) => new Value { raw = { kind = ValueKind.Vec2, x = x, y = y } };
        public static Value Vec3(float x, float y, float z) => new Value { raw = { kind = ValueKind.Vec3, x = x, y = y, z = z } };
        /// <summary>Anything of the game's that is no agent, by a number of its choosing.</summary>
        public static Value Object(ulong number) => new Value { raw = { kind = ValueKind.Object, id = number } };
        public static Value List(params Value[] items) => new Value { raw = { kind = ValueKind.List }, items = items };

        static readonly int RawSize = Marshal.SizeOf<Native.RawValue>();

        internal static Value From(Native.RawValue raw)
        {
            var value = new Value { raw = raw };
            value.raw.text = value.raw.items = value.raw.count = IntPtr.Zero;
            if (raw.text != IntPtr.Zero) value.text = Native.Text(raw.text);
            if (raw.kind != ValueKind.List) return value;
            value.items = new Value[(int)raw.count];
            for (int i = 0; i < value.items.Length; i++)
                value.items[i] = From(Marshal.PtrToStructure<Native.RawValue>(raw.items + i * RawSize));
            return value;
        }

        internal Native.RawValue ToRaw(ref Scratch scratch)
        {
            var copy = raw;
            copy.text = scratch.Text(text);
            if (items == null) return copy;
            copy.count = (IntPtr)items.Length;
            copy.items = scratch.Allocate(items.Length * RawSize);
            for (int i = 0; i < items.Length; i++)
                Marshal.StructureToPtr(items[i].ToRaw(ref scratch), copy.items + i * RawSize, false);
            return copy;
        }
    }

    /// <summary>Native copies of texts and lists, for the length of one call. Dispose of it in a finally.</summary>
    struct Scratch
    {
        List<IntPtr> blocks;

        public IntPtr Allocate(int size)
        {
            blocks = blocks ?? new List<IntPtr>();
            blocks.Add(Marshal.AllocHGlobal(Math.Max(size, 1)));
            return blocks[blocks.Count - 1];
        }

        public IntPtr Text(string text)
        {
            if (text == null) return IntPtr.Zero;
            byte[] bytes = Native.Utf8(text);
            IntPtr block = Allocate(bytes.Length);
            Marshal.Copy(bytes, 0, block, bytes.Length);
            return block;
        }

        public Native.RawValue Raw(Value value) => value.ToRaw(ref this);

        public void Dispose() => blocks?.ForEach(Marshal.FreeHGlobal);
    }
}
