#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Wiretape
{
    /// <summary>Pairs of name and value, copied from a player's sign-in token.</summary>
    internal static class Claims
    {
        public static readonly WireType Type = new WireType(Read, Write);

        // The lengths count UTF-16 code units.
        private const int MostClaims = 16;
        private const int LongestName = 64;
        private const int LongestValue = 256;

        private static readonly WireType Pairs =
            WireType.ListOf(WireType.ArrayOf(WireType.String, 2), prefixSize: 1);

        private static JsonValue Read(WireReader reader)
        {
            JsonValue pairs = Pairs.Read(reader);
            Check(pairs);

            // A name that repeats keeps its first place and its last value.
            var merged = new List<JsonValue>();
            foreach (JsonValue pair in pairs.Items)
            {
                string name = pair.Items[0].ToString();
                int place = merged.FindIndex(earlier => earlier.Items[0].ToString() == name);
                if (place < 0) merged.Add(pair);
                else merged[place] = pair;
            }
            return JsonValue.Of(merged);
        }

        private static void Write(WireWriter writer, JsonValue pairs)
        {
            Pairs.Write(writer, pairs);
            Check(pairs);
        }

        private static void Check(JsonValue pairs)
        {
            IReadOnlyList<JsonValue> claims = WireType.ItemsOf(pairs);
            if (claims.Count > MostClaims) throw new FormatException("there are too many claims");
            foreach (JsonValue claim in claims)
            {
                if (LengthOf(claim.Items[0]) is 0 or > LongestName)
                {
                    throw new FormatException("a claim's name is empty or too long");
                }
                if (LengthOf(claim.Items[1]) > LongestValue)
                {
                    throw new FormatException("a claim's value is too long");
                }
            }
        }

        private static int LengthOf(JsonValue text) =>
            Encoding.UTF8.GetCharCount(WireType.BytesOfString(text));
    }
}
