#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using static Wiretape.NebulaLayouts;

namespace Wiretape
{
    /// <summary>
    /// EntitySpawn and AuthorityTransfer. Like Nebula, it ignores surplus bytes, and writes the
    /// shortest form of a message.
    /// </summary>
    public sealed class NebulaCodec : ITesteeCodec
    {
        private const string Spawn = "EntitySpawn";
        private const string Transfer = "AuthorityTransfer";
        private const ulong SpawnId = 10;
        private const ulong TransferId = 44;

        private const int OldestVersion = 18;
        private const int NewestVersion = 33;

        // Before this version nothing follows the extent, so it needs no filler.
        private const int VersionWithExtentFiller = 24;
        private const ulong SourceOfExtentFiller = 0xFF;

        public string Protocol => "nebula";

        public IEnumerable<int> Versions =>
            Enumerable.Range(OldestVersion, NewestVersion - OldestVersion + 1);

        public IEnumerable<string> Messages => new[] { Spawn, Transfer };

        public (string Message, JsonValue Fields) Decode(int version, byte[] bytes)
        {
            var reader = new WireReader(bytes);
            return reader.ReadInteger(1) switch
            {
                SpawnId => (Spawn, ReadSpawn(reader, version)),
                TransferId => (Transfer, ReadTransfer(reader, version)),
                ulong id => throw new FormatException($"message {id} is not supported"),
            };
        }

        public byte[] Encode(int version, string message, JsonValue fields)
        {
            var writer = new WireWriter();
            if (message == Spawn) WriteSpawn(writer, version, fields);
            else if (message == Transfer) WriteTransfer(writer, version, fields);
            else throw new FormatException($"{message} is not supported");
            return writer.ToArray();
        }

        private static JsonValue ReadSpawn(WireReader reader, int version)
        {
            JsonValue spawn = JsonValue.NewObject();
            SpawnCore.Read(reader, spawn);
            ReadTail(reader, Known(SpawnTail, version), spawn);
            return spawn;
        }

        private static void WriteSpawn(WireWriter writer, int version, JsonValue spawn)
        {
            writer.WriteInteger(1, SpawnId);
            SpawnCore.Write(writer, spawn);
            WriteTail(writer, Known(SpawnTail, version), spawn);
        }

        private static JsonValue ReadTransfer(WireReader reader, int version)
        {
            JsonValue entity = JsonValue.NewObject();
            foreach (Section section in EmbeddedSpawn(version)) section.Read(reader, entity);

            JsonValue transfer = JsonValue.NewObject();
            transfer["entity"] = entity;
            TransferCore.Read(reader, transfer);
            List<Section> present = ReadTail(reader, Known(TransferTail, version), transfer);
            if (version < Extent.Since) return transfer;

            // Whether there is an extent has no byte of its own.
            bool isFiller = version >= VersionWithExtentFiller &&
                transfer["extent_source"].AsUInt64() == SourceOfExtentFiller;
            if (isFiller) Extent.ReadAsAbsent(transfer);
            transfer["carries_extent"] = JsonValue.Of(present.Contains(Extent) && !isFiller);
            return transfer;
        }

        private static void WriteTransfer(WireWriter writer, int version, JsonValue transfer)
        {
            writer.WriteInteger(1, TransferId);
            JsonValue entity = transfer["entity"];
            foreach (Section section in EmbeddedSpawn(version)) section.Write(writer, entity);
            TransferCore.Write(writer, transfer);
            WriteTail(writer, Known(TransferTail, version), transfer);
        }

        // More fields follow an embedded spawn, so none of its sections is optional.
        private static IEnumerable<Section> EmbeddedSpawn(int version) =>
            Known(SpawnTail, version).Prepend(SpawnCore);

        private static List<Section> Known(Section[] sections, int version) =>
            sections.Where(section => section.Since <= version).ToList();

        // Returns the sections that were there.
        private static List<Section> ReadTail(
            WireReader reader, List<Section> tail, JsonValue fields)
        {
            var present = new List<Section>();
            foreach (Section section in tail)
            {
                if (reader.Remaining < section.LeastBytes)
                {
                    section.ReadAsAbsent(fields);
                    continue;
                }
                section.Read(reader, fields);
                present.Add(section);
            }
            return present;
        }

        private static void WriteTail(WireWriter writer, List<Section> tail, JsonValue fields)
        {
            int last = tail.FindLastIndex(section => section.HasContent(fields));
            foreach (Section section in tail.Take(last + 1)) section.Write(writer, fields);
        }
    }
}
