#nullable enable
using System;
using System.Diagnostics;
using System.IO;
using System.Text;

namespace Wiretape
{
    /// <summary>
    /// Pipes a recording to <c>wiretape record --stdin</c>. That is started with the first line,
    /// and only once. It shares the game's standard error, and ends when its input does.
    /// </summary>
    public sealed class ProcessSink : RecordingSink
    {
        // The trace is complete, but is empty or has gaps.
        private const int ExitCodeForGaps = 3;

        private readonly ProcessStartInfo _command;
        private bool _triedToStart;
        private Process? _recorder;
        private StreamSink? _pipe;

        /// <param name="wiretape">The program's path, or its name if it is on the PATH.</param>
        /// <param name="flags">Flags of <c>record</c>, such as "-o", "w1.wtape".</param>
        public ProcessSink(string wiretape, params string[] flags)
        {
            _command = new ProcessStartInfo(wiretape)
            {
                Arguments = "record --stdin " + CommandLine.Join(flags),
                UseShellExecute = false,
                CreateNoWindow = true,
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
                StandardInputEncoding = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false),
            };
        }

        public override void Write(ReadOnlySpan<byte> lines)
        {
            if (!_triedToStart) Start();
            if (_pipe == null) throw new IOException($"{_command.FileName} did not start.");
            _pipe.Write(lines);
        }

        /// <summary>Waits for the recorder to finish its trace, and throws if it failed.</summary>
        public override void Dispose()
        {
            using Process? recorder = _recorder;
            _recorder = null;
            if (recorder == null) return;
            _pipe?.Dispose();
            recorder.WaitForExit();
            if (recorder.ExitCode != 0 && recorder.ExitCode != ExitCodeForGaps)
            {
                throw new IOException($"{_command.FileName} ended with code {recorder.ExitCode}.");
            }
        }

        private void Start()
        {
            _triedToStart = true;
            _recorder = Process.Start(_command);
            if (_recorder == null) return;
            _recorder.BeginOutputReadLine(); // This discards its summary.
            _pipe = new StreamSink(_recorder.StandardInput.BaseStream);
        }
    }
}
