#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Wiretape
{
    /// <summary>One line of a recording, and where it stands.</summary>
    internal readonly struct FileLine
    {
        private readonly string _path;
        private readonly long _number;

        public FileLine(string path, long number, JsonValue json)
        {
            _path = path;
            _number = number;
            Json = json;
        }

        public JsonValue Json { get; }

        public string Place => $"{_path}:{_number}";

        public bool Has(string key) => !Json[key].IsNull;

        public string? Text(string key) => Has(key) ? Read(key, value => value.AsString()) : null;

        public long? Integer(string key) => Has(key) ? Read(key, value => value.AsInt64()) : null;

        /// <summary>Converts a member, and refuses the line if that fails.</summary>
        public T Read<T>(string key, Func<JsonValue, T> convert)
        {
            try
            {
                return convert(Json[key]);
            }
            catch (FormatException error)
            {
                throw Refuse($"\"{key}\": {error.Message}");
            }
        }

        public InvalidDataException Refuse(string cause) =>
            new InvalidDataException($"{Place}: {cause}");

        /// <summary>A line in this one's place that says any link may lack messages.</summary>
        public FileLine AsGap(string detail)
        {
            JsonValue gap = JsonValue.NewObject();
            gap["event"] = JsonValue.Of("gap");
            gap["detail"] = JsonValue.Of(detail);
            return new FileLine(_path, _number, gap);
        }
    }

    /// <summary>
    /// Reads the files of one recording as one run of lines. Parts may be named in any order, or
    /// joined in order into one file. Files that are not parts are read in the order given.
    /// A missing part becomes a gap, and so does a last line that a crash has cut short.
    /// </summary>
    internal static class RecordingFiles
    {
        /// <exception cref="InvalidDataException">It gives the file, line and cause.</exception>
        public static IEnumerable<FileLine> Read(IEnumerable<string> paths)
        {
            string? recording = null;
            long? lastPart = null;
            foreach (FileLine line in paths.OrderBy(FirstPartIn).SelectMany(ReadFile))
            {
                if (!line.Has("recording"))
                {
                    yield return line;
                    continue;
                }
                recording ??= line.Text("recording");
                if (line.Text("recording") != recording)
                {
                    throw line.Refuse($"this is not a part of recording {recording}");
                }
                long part = PartOf(line);
                if (part <= lastPart) throw line.Refuse($"part {part} follows part {lastPart}");
                if (part > lastPart + 1)
                {
                    yield return line.AsGap($"the parts skip from {lastPart} to {part}");
                }
                lastPart = part;
            }
        }

        private static long PartOf(FileLine header) => header.Read("part", part => part.AsInt64());

        private static long FirstPartIn(string path)
        {
            FileLine[] first = ReadFile(path).Take(1).ToArray();
            return first.Length == 1 && first[0].Has("recording") ? PartOf(first[0]) : 0;
        }

        private static IEnumerable<FileLine> ReadFile(string path)
        {
            // The recorder may still have the file open.
            using var file = File.Open(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite);
            using var reader = new StreamReader(file);
            for (long number = 1; reader.ReadLine() is string text; number++)
            {
                if (string.IsNullOrWhiteSpace(text)) continue;
                var line = new FileLine(path, number, JsonValue.Null);
                try
                {
                    line = new FileLine(path, number, JsonReader.Parse(text));
                    if (line.Json.Kind != JsonKind.Object) throw line.Refuse("expected an object");
                }
                catch (FormatException error)
                {
                    bool isUnfinished = reader.EndOfStream && !EndsWithNewline(file);
                    if (!isUnfinished || text[0] != '{') throw line.Refuse(error.Message);
                    line = line.AsGap("the file ends in the middle of a line");
                }
                yield return line;
            }
        }

        private static bool EndsWithNewline(FileStream file)
        {
            file.Seek(-1, SeekOrigin.Current);
            return file.ReadByte() == '\n';
        }
    }
}
