using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Wiles
{
    /// <summary>Which of a value's properties count.</summary>
    public enum Kind : uint { None, Bool, Int, Float, Vec2, Vec3, Text, Enum, Agent, Object, List }

    /// <summary>A value of any type. The default is the entity <c>none</c>.</summary>
    public struct Value
    {
        public Kind Kind { get; private set; }
        public int Int { get; private set; }
        public bool Bool => Int != 0;
        public float Float => X;
        public float X { get; private set; }
        public float Y { get; private set; }
        public float Z { get; private set; }
        /// <summary>Of an agent or an object.</summary>
        public ulong Id { get; private set; }
        /// <summary>A text, or an enum value's name.</summary>
        public string Text { get; private set; }
        public Value[] Items { get; private set; }

        public static implicit operator Value(bool flag) => new Value { Kind = Kind.Bool, Int = flag ? 1 : 0 };
        public static implicit operator Value(int number) => new Value { Kind = Kind.Int, Int = number };
        public static implicit operator Value(float number) => new Value { Kind = Kind.Float, X = number };
        /// <summary>Also taken as an enum value's name.</summary>
        public static implicit operator Value(string text) => new Value { Kind = Kind.Text, Text = text };
        public static Value Vec2(float x, float y) => new Value { Kind = Kind.Vec2, X = x, Y = y };
        public static Value Vec3(float x, float y, float z) => new Value { Kind = Kind.Vec3, X = x, Y = y, Z = z };
        public static Value Agent(ulong agent) => new Value { Kind = Kind.Agent, Id = agent };
        public static Value Object(ulong number) => new Value { Kind = Kind.Object, Id = number };
        public static Value List(params Value[] items) => new Value { Kind = Kind.List, Items = items };

        internal static readonly int RawSize = Marshal.SizeOf<Native.RawValue>();

        internal static Value From(Native.RawValue raw)
        {
            var value = new Value { Kind = raw.kind, Int = raw.integer, X = raw.x, Y = raw.y, Z = raw.z, Id = raw.id };
            if (raw.text != IntPtr.Zero) value.Text = Native.Text(raw.text);
            if (raw.kind != Kind.List) return value;
            value.Items = new Value[(int)raw.count];
            for (int i = 0; i < value.Items.Length; i++)
                value.Items[i] = From(Marshal.PtrToStructure<Native.RawValue>(raw.items + i * RawSize));
            return value;
        }
    }

    /// <summary>Native copies of texts and lists, for the length of one call. Dispose of it in a finally.</summary>
    struct Scratch
    {
        List<IntPtr> blocks;

        IntPtr Allocate(int size)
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

        public Native.RawValue Raw(Value value)
        {
            var raw = new Native.RawValue
            {
                kind = value.Kind, integer = value.Int, x = value.X, y = value.Y, z = value.Z, id = value.Id,
                text = Text(value.Text),
            };
            if (value.Items == null) return raw;
            raw.count = (IntPtr)value.Items.Length;
            raw.items = Allocate(value.Items.Length * Value.RawSize);
            for (int i = 0; i < value.Items.Length; i++)
                Marshal.StructureToPtr(Raw(value.Items[i]), raw.items + i * Value.RawSize, false);
            return raw;
        }

        public void Dispose() => blocks?.ForEach(Marshal.FreeHGlobal);
    }
}
