#nullable enable
using System;
using System.Diagnostics;
using System.Linq;
using System.Threading.Tasks;

namespace Wiretape
{
    /// <summary>The testee earned no certificate. The message says why.</summary>
    public sealed class NotCertifiedException : Exception
    {
        public NotCertifiedException(string message) : base(message) { }
    }

    /// <summary>
    /// Runs <c>wiretape certify</c> from a test. It fails by throwing, which every test framework
    /// understands.
    /// <code>[Fact] public void Conforms() => Certifier.Certify("wiretape", "dotnet T.dll");</code>
    /// </summary>
    public static class Certifier
    {
        private const int MostFailuresShown = 5;
        private const int MostCharactersOfFailure = 1000;

        /// <summary>Returns the certificate. A filtered or sharded run earns none.</summary>
        /// <param name="wiretape">The program's path, or its name if it is on the PATH.</param>
        /// <param name="testee">A shell command that starts the testee.</param>
        /// <param name="flags">More flags of <c>certify</c>, such as "--seed", "7".</param>
        /// <exception cref="NotCertifiedException">With the verdict and first failures.</exception>
        public static JsonValue Certify(string wiretape, string testee, params string[] flags)
        {
            var command = new ProcessStartInfo(wiretape)
            {
                Arguments = "certify --json --testee " + CommandLine.Join(flags.Prepend(testee)),
                UseShellExecute = false,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
            };

            // Both pipes are read at once, or the program could block on the one that is not.
            using Process process = Process.Start(command)!;
            Task<string> errors = process.StandardError.ReadToEndAsync();
            string output = process.StandardOutput.ReadToEnd();
            process.WaitForExit();
            if (output.Length == 0) throw new NotCertifiedException(errors.Result);

            JsonValue certificate = JsonReader.Parse(output);
            if (certificate["certified"].AsBool()) return certificate;
            throw new NotCertifiedException(Explain(certificate));
        }

        private static string Explain(JsonValue certificate)
        {
            var lines = certificate["failures"].Items
                .Take(MostFailuresShown)
                .Select(failure => failure.ToString())
                .Select(text => text.Substring(0, Math.Min(text.Length, MostCharactersOfFailure)))
                .Prepend(certificate["verdict"].AsString());
            return string.Join("\n", lines);
        }
    }
}
