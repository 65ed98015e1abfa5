using System;

namespace Wiles
{
    /// <summary>Names one agent for as long as it lives, and never another. The default names none.</summary>
    public struct Agent : IEquatable<Agent>
    {
        /// <summary>From an <see cref="Id"/> that the game has stored.</summary>
        public Agent(ulong id) { Id = id; }

        /// <summary>As one number, for a saved game.</summary>
        public ulong Id { get; }
        /// <summary>A small number that no other living agent has, fit to index the game's own arrays.</summary>
        public int Index => unchecked((int)Id);

        public bool Equals(Agent other) => Id == other.Id;
        public override bool Equals(object other) => other is Agent && Equals((Agent)other);
        public override int GetHashCode() => Id.GetHashCode();
        public override string ToString() => $"agent {Index}";
        public static bool operator ==(Agent a, Agent b) => a.Equals(b);
        public static bool operator !=(Agent a, Agent b) => !a.Equals(b);
    }
}
