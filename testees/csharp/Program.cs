#nullable enable
using System;
using System.IO;

namespace Wiretape
{
    /// <summary>The example testee. See docs/csharp.md.</summary>
    internal static class Program
    {
        private static void Main()
        {
            // Console.In and Console.Out follow the locale, but the protocol is always UTF-8.
            using var requests = new StreamReader(Console.OpenStandardInput());
            using var replies = new StreamWriter(Console.OpenStandardOutput());
            TesteeHost.Serve("csharp-example", new NebulaCodec(), requests, replies);
        }
    }
}
