#nullable enable
using System;
using System.Collections.Generic;

namespace Wiretape
{
    /// <summary>Builds a message.</summary>
    internal sealed class WireWriter
    {
        private readonly List<byte> _bytes = new List<byte>();

        public byte[] ToArray() => _bytes.ToArray();

        public void Write(byte[] bytes) => _bytes.AddRange(bytes);

        /// <summary>Writes an unsigned little-endian integer of so many bytes.</summary>
        /// <exception cref="FormatException">It does not fit.</exception>
        public void WriteInteger(int size, ulong value)
        {
            if (size < 8 && value >> (8 * size) != 0)
            {
                throw new FormatException($"{value} does not fit in {8 * size} bits");
            }
            for (int i = 0; i < size; i++) _bytes.Add((byte)(value >> (8 * i)));
        }
    }
}
