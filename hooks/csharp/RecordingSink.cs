#nullable enable
using System;

namespace Wiretape
{
    /// <summary>
    /// Where a recording's lines go. Only the writer's thread calls a sink, so it may block or
    /// throw without harm to the game.
    /// </summary>
    public abstract class RecordingSink : IDisposable
    {
        /// <summary>After so many bytes of new lines a part ends. By default none does.</summary>
        public virtual long PartBytes => long.MaxValue;

        /// <summary>
        /// Takes whole lines of ASCII. If it throws, they count as lost, and it must not later
        /// append to a part of them.
        /// </summary>
        public abstract void Write(ReadOnlySpan<byte> lines);

        /// <summary>What is written from here on can be read without what came before.</summary>
        public virtual void EndPart() { }

        public abstract void Dispose();
    }
}
