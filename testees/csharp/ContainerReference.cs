#nullable enable
using System;

namespace Wiretape
{
    /// <summary>An index of a static container, whose top three values mean other kinds.</summary>
    internal static class ContainerReference
    {
        public static readonly WireType Type = new WireType(Read, Write);

        private const ulong Runtime = 0xFFFD;
        private const ulong Dynamic = 0xFFFE;
        private const ulong None = 0xFFFF;

        private static JsonValue Read(WireReader reader)
        {
            ulong index = reader.ReadInteger(2);
            JsonValue container = JsonValue.NewObject();
            container["kind"] = JsonValue.Of(KindOf(index));
            if (index < Runtime) container["index"] = JsonValue.Of((long)index);
            if (index is Runtime or Dynamic) container["id"] = WireType.U64.Read(reader);
            return container;
        }

        private static void Write(WireWriter writer, JsonValue container)
        {
            string kind = container["kind"].AsString();
            ulong index = kind switch
            {
                "runtime" => Runtime,
                "dynamic" => Dynamic,
                "none" => None,
                _ => container["index"].AsUInt64(),
            };
            if (KindOf(index) != kind) throw new FormatException($"{container} is no container");
            writer.WriteInteger(2, index);
            if (index is Runtime or Dynamic) WireType.U64.Write(writer, container["id"]);
        }

        private static string KindOf(ulong index) => index switch
        {
            Runtime => "runtime",
            Dynamic => "dynamic",
            None => "none",
            _ => "static",
        };
    }
}
