#nullable enable
using System;

namespace Wiretape
{
    /// <summary>Named fields in wire order, which a message has or lacks together.</summary>
    internal sealed class Section
    {
        private readonly (string Name, WireType Type)[] _fields;

        public Section(params (string Name, WireType Type)[] fields) => _fields = fields;

        /// <summary>The first protocol version that has it.</summary>
        public int Since { get; set; }

        /// <summary>With fewer bytes left it is absent. With as many, it must be whole.</summary>
        public int LeastBytes { get; set; } = 1;

        /// <summary>A writer leaves out the last sections if they have none.</summary>
        public Func<JsonValue, bool> HasContent { get; set; } = _ => true;

        /// <summary>Its bytes in hex when it has no content, but must be written.</summary>
        public string Filler { get; set; } = "";

        /// <summary>The bytes that an absent section reads as, if not the filler.</summary>
        public string? Absent { get; set; }

        public void Read(WireReader reader, JsonValue fields)
        {
            foreach ((string name, WireType type) in _fields) fields[name] = type.Read(reader);
        }

        public void ReadAsAbsent(JsonValue fields) =>
            Read(new WireReader(Hex.Decode(Absent ?? Filler)), fields);

        public void Write(WireWriter writer, JsonValue fields)
        {
            if (!HasContent(fields))
            {
                writer.Write(Hex.Decode(Filler));
                return;
            }
            foreach ((string name, WireType type) in _fields) type.Write(writer, fields[name]);
        }
    }
}
