#nullable enable
using System;
using System.Text;

namespace Wiretape
{
    /// <summary>Bytes as text, two digits for each.</summary>
    public static class Hex
    {
        private const string Digits = "0123456789abcdef";

        public static string Encode(ReadOnlySpan<byte> bytes)
        {
            var ascii = new byte[2 * bytes.Length];
            Encode(bytes, ascii);
            return Encoding.ASCII.GetString(ascii);
        }

        /// <summary>Fills the start of <paramref name="ascii"/>, and allocates nothing.</summary>
        public static void Encode(ReadOnlySpan<byte> bytes, Span<byte> ascii)
        {
            for (int i = 0; i < bytes.Length; i++)
            {
                ascii[2 * i] = (byte)Digits[bytes[i] >> 4];
                ascii[2 * i + 1] = (byte)Digits[bytes[i] & 0xF];
            }
        }

        /// <summary>Accepts either case, and spaces.</summary>
        /// <exception cref="FormatException">The text is not hex.</exception>
        public static byte[] Decode(string text)
        {
            string digits = text.Replace(" ", "");
            if (digits.Length % 2 != 0)
            {
                throw new FormatException("the hex has an odd number of digits");
            }
            var bytes = new byte[digits.Length / 2];
            for (int i = 0; i < bytes.Length; i++)
            {
                bytes[i] = (byte)(ValueOf(digits[2 * i]) << 4 | ValueOf(digits[2 * i + 1]));
            }
            return bytes;
        }

        internal static int ValueOf(char digit) => digit switch
        {
            >= '0' and <= '9' => digit - '0',
            >= 'a' and <= 'f' => digit - 'a' + 10,
            >= 'A' and <= 'F' => digit - 'A' + 10,
            _ => throw new FormatException($"'{digit}' is not a hex digit"),
        };
    }
}
