#nullable enable
using System;
using System.Globalization;

namespace Wiretape
{
    /// <summary>
    /// Converts between floats and their JSON spelling, and between halves and floats. Everything
    /// is handled as bits, because arithmetic would change a NaN's payload.
    /// </summary>
    internal static class Floats
    {
        private const uint Sign = 0x80000000;
        private const uint Infinity = 0x7F800000;
        private const uint DefaultNaN = 0xFFC00000;
        private const string NaNPrefix = "NaN:";

        private const uint HalfSign = 0x8000;
        private const uint HalfInfinity = 0x7C00;
        private const uint HalfFraction = 0x03FF;
        private const uint HalfQuietBit = 0x0200;
        private const int FractionBitsThatHalfLacks = 13;

        public static JsonValue ToJson(uint bits) => bits switch
        {
            Infinity => JsonValue.Of("Infinity"),
            Sign | Infinity => JsonValue.Of("-Infinity"),
            DefaultNaN => JsonValue.Of("NaN"),
            _ when IsNaN(bits) => JsonValue.Of($"{NaNPrefix}{bits:x8}"),
            _ => JsonValue.Of(ValueOf(bits)),
        };

        public static uint FromJson(JsonValue value)
        {
            string text = value.Kind == JsonKind.String ? value.AsString() : "";
            if (text.StartsWith(NaNPrefix, StringComparison.Ordinal))
            {
                return uint.Parse(text.Substring(NaNPrefix.Length), NumberStyles.HexNumber);
            }
            return text switch
            {
                "Infinity" => Infinity,
                "-Infinity" => Sign | Infinity,
                "NaN" => DefaultNaN,
                _ => BitsOf((float)value.AsDouble()),
            };
        }

        public static float ValueOf(uint bits) => BitConverter.Int32BitsToSingle((int)bits);

        /// <summary>This is exact.</summary>
        public static uint WidenHalf(uint half)
        {
            uint sign = (half & HalfSign) << 16;
            uint fraction = half & HalfFraction;
            if ((half & HalfInfinity) == HalfInfinity)
            {
                return sign | Infinity | fraction << FractionBitsThatHalfLacks;
            }
            int exponent = (int)(half & HalfInfinity) >> 10;
            uint steps = exponent == 0 ? fraction : 1024 + fraction;
            return sign | BitsOf((float)(steps * HalfStep(Math.Max(exponent, 1))));
        }

        /// <summary>Rounds to the nearest half, and a tie to the even one.</summary>
        public static uint NarrowToHalf(uint bits)
        {
            uint sign = (bits & Sign) >> 16;
            if (IsNaN(bits))
            {
                uint payload = (bits >> FractionBitsThatHalfLacks) & HalfFraction;
                return sign | HalfInfinity | (payload == 0 ? HalfQuietBit : payload);
            }
            uint magnitude = bits & ~Sign;
            int exponent = Math.Max((int)(magnitude >> 23) - 127 + 15, 1);
            if (exponent > 30) return sign | HalfInfinity;

            // The steps include the implicit leading bit. Rounding up may carry into the exponent.
            uint steps = (uint)Math.Round(ValueOf(magnitude) / HalfStep(exponent));
            return sign | (1024 * (uint)(exponent - 1) + steps);
        }

        // The distance between two neighbouring halves that have this biased exponent.
        private static double HalfStep(int exponent) => (double)(1 << exponent) / (1 << 25);

        private static bool IsNaN(uint bits) => (bits & ~Sign) > Infinity;

        private static uint BitsOf(float value) => (uint)BitConverter.SingleToInt32Bits(value);
    }
}
