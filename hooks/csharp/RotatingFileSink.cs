#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;

namespace Wiretape
{
    /// <summary>
    /// Writes a recording as PREFIX.000000.jsonl, PREFIX.000001.jsonl and so on, each of which can
    /// be read alone. The numbers go on after those of files that are there already. Such files
    /// are never replaced or deleted, and do not count towards the budget.
    /// </summary>
    public sealed class RotatingFileSink : RecordingSink
    {
        private const long DefaultPartBytes = 64 << 20;

        private readonly string _prefix;
        private readonly long _budgetBytes;
        private readonly string _recording = NewRecordingId();
        private readonly Queue<(string Path, long Bytes)> _finished = new();
        private long _finishedBytes;
        private long? _nextNumber;
        private int _part;
        private FileStream? _file;

        // The bytes of the current file that are known to be whole lines.
        private long _fileBytes;

        /// <summary>The disk is not touched until the first line makes the folder.</summary>
        /// <param name="prefix">The path of the files, without number or extension.</param>
        /// <param name="budgetBytes">
        /// The oldest parts are deleted to stay within it. By default all are kept.
        /// </param>
        /// <param name="partBytes">
        /// At most half the budget. The default is an eighth of it, or 64 MiB if that is less.
        /// </param>
        public RotatingFileSink(string prefix, long? budgetBytes = null, long? partBytes = null)
        {
            _prefix = Path.GetFullPath(prefix);
            _budgetBytes = budgetBytes ?? long.MaxValue;
            PartBytes = partBytes ?? Math.Min(DefaultPartBytes, _budgetBytes / 8);
            if (PartBytes <= 0 || PartBytes > _budgetBytes / 2)
            {
                throw new ArgumentException("A part must be from 1 byte to half the budget.");
            }
        }

        public override long PartBytes { get; }

        public override void Write(ReadOnlySpan<byte> lines)
        {
            _file ??= CreateNextFile();
            ReadOnlySpan<byte> header = _fileBytes == 0 ? Header() : default;
            MakeRoom(header.Length + lines.Length);
            try
            {
                _file.Position = _fileBytes;
                _file.Write(header);
                _file.Write(lines);
                _fileBytes += header.Length + lines.Length;
            }
            catch
            {
                _file.SetLength(_fileBytes); // A full disk may have taken half a line.
                throw;
            }
        }

        public override void EndPart()
        {
            using FileStream? file = _file;
            if (file == null) return;
            _file = null;
            if (_fileBytes == 0)
            {
                // Every write failed. An empty file has no header, so it would be no part.
                file.Dispose();
                File.Delete(file.Name);
                return;
            }
            _finished.Enqueue((file.Name, _fileBytes));
            _finishedBytes += _fileBytes;
            _fileBytes = 0;
            _part++;
        }

        public override void Dispose() => EndPart();

        private static string NewRecordingId()
        {
            Span<byte> id = stackalloc byte[8];
            RandomNumberGenerator.Fill(id);
            return Hex.Encode(id);
        }

        private byte[] Header() =>
            Encoding.ASCII.GetBytes($"{{\"recording\":\"{_recording}\",\"part\":{_part}}}\n");

        private FileStream CreateNextFile()
        {
            DirectoryInfo folder = Directory.CreateDirectory(Path.GetDirectoryName(_prefix)!);
            _nextNumber ??= HighestNumberIn(folder) + 1;
            while (true)
            {
                string path = $"{_prefix}.{_nextNumber:D6}.jsonl";
                try
                {
                    // The writer has its own buffer, and a second would hide a failed write.
                    var file = new FileStream(
                        path, FileMode.CreateNew, FileAccess.Write, FileShare.Read, bufferSize: 1);
                    _nextNumber++;
                    return file;
                }
                catch (IOException) when (File.Exists(path))
                {
                    _nextNumber++; // Another process has the same prefix.
                }
            }
        }

        private long HighestNumberIn(DirectoryInfo folder)
        {
            string name = Regex.Escape(Path.GetFileName(_prefix));
            string pattern = "^" + name + @"\.([0-9]{6,18})\.jsonl$";
            long highest = -1;
            foreach (FileInfo file in folder.EnumerateFiles("*.jsonl"))
            {
                Match match = Regex.Match(file.Name, pattern);
                if (!match.Success) continue;
                long number = long.Parse(match.Groups[1].Value, CultureInfo.InvariantCulture);
                highest = Math.Max(highest, number);
            }
            return highest;
        }

        private void MakeRoom(int bytes)
        {
            while (_finished.Count > 0 && _finishedBytes + _fileBytes + bytes > _budgetBytes)
            {
                try
                {
                    File.Delete(_finished.Peek().Path);
                }
                catch (DirectoryNotFoundException)
                {
                    // It has gone with its folder.
                }
                catch (Exception error) when (error is IOException or UnauthorizedAccessException)
                {
                    return; // Windows keeps a file that someone is reading. We try again later.
                }
                _finishedBytes -= _finished.Dequeue().Bytes;
            }
        }
    }
}
