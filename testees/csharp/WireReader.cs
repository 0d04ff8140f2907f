#nullable enable
using System;

namespace Wiretape
{
    /// <summary>Reads a message. Passing its end throws <see cref="FormatException"/>.</summary>
    internal sealed class WireReader
    {
        private readonly byte[] _bytes;
        private int _at;

        public WireReader(byte[] bytes) => _bytes = bytes;

        public int Remaining => _bytes.Length - _at;

        public ReadOnlySpan<byte> Take(ulong count)
        {
            if (count > (ulong)Remaining)
            {
                throw new FormatException($"byte {_at}: {count} bytes needed, {Remaining} remain");
            }
            ReadOnlySpan<byte> taken = _bytes.AsSpan(_at, (int)count);
            _at += taken.Length;
            return taken;
        }

        /// <summary>Reads an unsigned little-endian integer of so many bytes.</summary>
        public ulong ReadInteger(int size)
        {
            ReadOnlySpan<byte> bytes = Take((ulong)size);
            ulong value = 0;
            for (int i = 0; i < size; i++) value |= (ulong)bytes[i] << (8 * i);
            return value;
        }
    }
}
