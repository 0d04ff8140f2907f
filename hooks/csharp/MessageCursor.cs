#nullable enable
using System;

namespace Wiretape
{
    /// <summary>Walks a message's fields. Of one that is cut, it takes what is there.</summary>
    internal ref struct MessageCursor
    {
        public MessageCursor(Span<byte> message)
        {
            Rest = message;
            WasCutShort = false;
        }

        public Span<byte> Rest { get; private set; }

        public bool WasCutShort { get; private set; }

        public Span<byte> Take(int size)
        {
            if (size > Rest.Length) WasCutShort = true;
            Span<byte> taken = Rest.Slice(0, Math.Min(size, Rest.Length));
            Rest = Rest.Slice(taken.Length);
            return taken;
        }

        /// <summary>Reads a little-endian integer of up to four bytes.</summary>
        public uint TakeInteger(int size)
        {
            Span<byte> bytes = Take(size);
            uint value = 0;
            for (int i = 0; i < bytes.Length; i++) value |= (uint)bytes[i] << (8 * i);
            return value;
        }

        public Span<byte> TakeBlob() => Take((int)TakeInteger(2));

        /// <summary>A string's prefix is its size plus one, which leaves 0 for null.</summary>
        public Span<byte> TakeString() => Take(Math.Max(0, (int)TakeInteger(2) - 1));
    }
}
