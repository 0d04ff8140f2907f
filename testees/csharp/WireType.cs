#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Wiretape
{
    /// <summary>
    /// One of Nebula's types, as a pair of conversions between bytes and the JSON of
    /// docs/json-lines.md. Both throw <see cref="FormatException"/> on bad input.
    /// </summary>
    internal sealed class WireType
    {
        public static readonly WireType U8 = Integer(1);
        public static readonly WireType U16 = Integer(2);
        public static readonly WireType U32 = Integer(4);

        /// <summary>It is a string, since many JSON parsers round numbers above 2^53.</summary>
        public static readonly WireType U64 = new(
            reader => JsonValue.Of(reader.ReadInteger(8).ToString(CultureInfo.InvariantCulture)),
            (writer, value) => writer.WriteInteger(8, value.AsUInt64()));

        public static readonly WireType Bool = new(
            reader => JsonValue.Of(reader.ReadInteger(1) != 0),
            (writer, value) => writer.WriteInteger(1, value.AsBool() ? 1u : 0u));

        public static readonly WireType F16 = new(
            reader => Floats.ToJson(Floats.WidenHalf((uint)reader.ReadInteger(2))),
            (writer, value) => writer.WriteInteger(2, Floats.NarrowToHalf(Floats.FromJson(value))));

        public static readonly WireType F32 = new(
            reader => Floats.ToJson((uint)reader.ReadInteger(4)),
            (writer, value) => writer.WriteInteger(4, Floats.FromJson(value)));

        public static readonly WireType Vec3 = ArrayOf(F32, 3);
        public static readonly WireType Quat = ArrayOf(F32, 4);
        public static readonly WireType Blob = Bytes(prefixSize: 2);

        /// <summary>Its size is signed, but a negative one is too large for any message.</summary>
        public static readonly WireType Blob32 = Bytes(prefixSize: 4);

        /// <summary>The prefix is the size plus one, which leaves 0 for null.</summary>
        public static readonly WireType NullableString = new(ReadString, WriteString);

        public static readonly WireType String = new(
            reader => EmptyIfNull(ReadString(reader)),
            (writer, value) => WriteString(writer, EmptyIfNull(value)));

        public WireType(Func<WireReader, JsonValue> read, Action<WireWriter, JsonValue> write)
        {
            Read = read;
            Write = write;
        }

        public Func<WireReader, JsonValue> Read { get; }

        public Action<WireWriter, JsonValue> Write { get; }

        public static WireType ArrayOf(WireType item, int count) => new(
            reader => JsonValue.Of(Enumerable.Range(0, count).Select(_ => item.Read(reader))),
            (writer, value) =>
            {
                if (value.Items.Count != count) throw new FormatException($"need {count} items");
                foreach (JsonValue each in value.Items) item.Write(writer, each);
            });

        /// <summary>A count, and then the items. Null is written as empty.</summary>
        public static WireType ListOf(WireType item, int prefixSize) => new(
            reader => ArrayOf(item, (int)reader.ReadInteger(prefixSize)).Read(reader),
            (writer, value) =>
            {
                IReadOnlyList<JsonValue> items = ItemsOf(value);
                writer.WriteInteger(prefixSize, (ulong)items.Count);
                foreach (JsonValue each in items) item.Write(writer, each);
            });

        public static IReadOnlyList<JsonValue> ItemsOf(JsonValue list) =>
            list.IsNull ? Array.Empty<JsonValue>() : list.Items;

        /// <summary>Bytes that are not valid UTF-8 are spelt {"hex": ...}.</summary>
        public static byte[] BytesOfString(JsonValue text) => text.Kind == JsonKind.Object
            ? Hex.Decode(text["hex"].AsString())
            : Encoding.UTF8.GetBytes(EmptyIfNull(text).AsString());

        private static WireType Integer(int size) => new(
            reader => JsonValue.Of((long)reader.ReadInteger(size)),
            (writer, value) => writer.WriteInteger(size, value.AsUInt64()));

        private static WireType Bytes(int prefixSize) => new(
            reader => JsonValue.Of(Hex.Encode(reader.Take(reader.ReadInteger(prefixSize)))),
            (writer, value) =>
            {
                byte[] bytes = Hex.Decode(EmptyIfNull(value).AsString());
                writer.WriteInteger(prefixSize, (ulong)bytes.Length);
                writer.Write(bytes);
            });

        private static JsonValue EmptyIfNull(JsonValue text) =>
            text.IsNull ? JsonValue.Of("") : text;

        private static JsonValue ReadString(WireReader reader)
        {
            ulong prefix = reader.ReadInteger(2);
            if (prefix == 0) return JsonValue.Null;
            ReadOnlySpan<byte> bytes = reader.Take(prefix - 1);
            string text = Encoding.UTF8.GetString(bytes);
            if (bytes.SequenceEqual(Encoding.UTF8.GetBytes(text))) return JsonValue.Of(text);

            JsonValue invalid = JsonValue.NewObject();
            invalid["hex"] = JsonValue.Of(Hex.Encode(bytes));
            return invalid;
        }

        private static void WriteString(WireWriter writer, JsonValue text)
        {
            byte[] bytes = BytesOfString(text);
            writer.WriteInteger(2, text.IsNull ? 0 : (ulong)bytes.Length + 1);
            writer.Write(bytes);
        }
    }
}
