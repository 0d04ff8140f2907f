#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Wiretape
{
    public enum JsonKind { Null, Bool, Number, String, Array, Object }

    /// <summary>
    /// A JSON value. A number keeps its digits, so 64-bit integers lose nothing. Asking for a type
    /// that the value does not have throws <see cref="FormatException"/>.
    /// </summary>
    public sealed class JsonValue
    {
        public static readonly JsonValue Null = new JsonValue(JsonKind.Null, "null");

        private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        // A list for an array, a dictionary for an object, and otherwise the value's text.
        private readonly object _content;

        internal JsonValue(JsonKind kind, object content)
        {
            Kind = kind;
            _content = content;
        }

        public JsonKind Kind { get; }

        public bool IsNull => Kind == JsonKind.Null;

        public IReadOnlyList<JsonValue> Items => (List<JsonValue>)Expect(JsonKind.Array);

        public IDictionary<string, JsonValue> Members =>
            (Dictionary<string, JsonValue>)Expect(JsonKind.Object);

        /// <summary>A member of an object. One that is missing reads as null.</summary>
        public JsonValue this[string key]
        {
            get => Members.TryGetValue(key, out JsonValue? value) ? value : Null;
            set => Members[key] = value;
        }

        public static JsonValue NewObject() =>
            new JsonValue(JsonKind.Object, new Dictionary<string, JsonValue>());

        public static JsonValue Of(IEnumerable<JsonValue> items) =>
            new JsonValue(JsonKind.Array, items.ToList());

        public static JsonValue Of(string text) => new JsonValue(JsonKind.String, text);

        public static JsonValue Of(bool value) =>
            new JsonValue(JsonKind.Bool, value ? "true" : "false");

        public static JsonValue Of(long value) =>
            new JsonValue(JsonKind.Number, value.ToString(Invariant));

        /// <summary>The number must be finite, since JSON has no other.</summary>
        public static JsonValue Of(double value)
        {
            if (!double.IsFinite(value))
            {
                throw new ArgumentOutOfRangeException(nameof(value), "JSON has no such number.");
            }
            return new JsonValue(JsonKind.Number, value.ToString("G17", Invariant));
        }

        public string AsString() => (string)Expect(JsonKind.String);

        public bool AsBool() => (string)Expect(JsonKind.Bool) == "true";

        /// <summary>Like the other numbers, it may be written as a string.</summary>
        public long AsInt64() =>
            long.TryParse(Digits, NumberStyles.AllowLeadingSign, Invariant, out long value)
                ? value
                : throw Mismatch("an integer");

        public ulong AsUInt64() =>
            ulong.TryParse(Digits, NumberStyles.None, Invariant, out ulong value)
                ? value
                : throw Mismatch("an unsigned integer");

        public double AsDouble()
        {
            if (!double.TryParse(Digits, NumberStyles.Float, Invariant, out double value))
            {
                throw Mismatch("a number");
            }
            // Older runtimes parse "-0" as positive.
            return value == 0 && Digits[0] == '-' ? -0.0 : value;
        }

        /// <summary>The value as JSON, on one line and in ASCII.</summary>
        public override string ToString() => Kind switch
        {
            JsonKind.String => Quote(AsString()),
            JsonKind.Array => "[" + string.Join(",", Items) + "]",
            JsonKind.Object => "{" + string.Join(",", Members.Select(FormatMember)) + "}",
            _ => (string)_content,
        };

        private string Digits => _content as string ?? "";

        private static string FormatMember(KeyValuePair<string, JsonValue> member) =>
            $"{Quote(member.Key)}:{member.Value}";

        private static string Quote(string text)
        {
            var quoted = new StringBuilder("\"");
            foreach (char c in text)
            {
                if (c == '"' || c == '\\') quoted.Append('\\').Append(c);
                else if (c >= ' ' && c <= '~') quoted.Append(c);
                else quoted.Append("\\u").Append(((int)c).ToString("x4", Invariant));
            }
            return quoted.Append('"').ToString();
        }

        private object Expect(JsonKind kind) =>
            Kind == kind ? _content : throw Mismatch("a JSON " + NameOf(kind));

        private static string NameOf(JsonKind kind) => kind.ToString().ToLowerInvariant();

        private FormatException Mismatch(string expected)
        {
            const int MostShown = 40;
            string found = ToString();
            if (found.Length > MostShown) found = found.Substring(0, MostShown) + "...";
            return new FormatException($"expected {expected}, found {found}");
        }
    }
}
