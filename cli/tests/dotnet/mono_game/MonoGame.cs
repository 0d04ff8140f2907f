using System;

namespace Wiretape.Tests
{
    /// <summary>The arguments are how to record, what to play, and where to write.</summary>
    internal static class MonoGame
    {
        private static void Main(string[] arguments)
        {
            string input = arguments[1];
            switch (arguments[0])
            {
                case "pipe":
                    Play(input, new ProcessSink(arguments[2], "-o", arguments[3])).Dispose();
                    break;
                case "abandon":
                    Play(input, new RotatingFileSink(arguments[2]));
                    break;
                case "reload":
                    AppDomain domain = AppDomain.CreateDomain("scripts");
                    arguments[0] = "abandon";
                    domain.ExecuteAssembly(typeof(MonoGame).Assembly.Location, arguments);
                    AppDomain.Unload(domain);
                    break;
            }
        }

        private static RecordingTransport Play(string input, RecordingSink sink)
        {
            var replay = new ReplayTransport(new[] { input });
            var recorder = new RecordingTransport(replay, sink);
            while (!replay.IsFinished) recorder.Poll(_ => { });
            return recorder;
        }
    }
}
