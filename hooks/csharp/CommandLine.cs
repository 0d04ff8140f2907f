#nullable enable
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Wiretape
{
    /// <summary>Mono has <c>ProcessStartInfo.ArgumentList</c>, but silently ignores it.</summary>
    internal static class CommandLine
    {
        /// <summary>Makes a value for <c>ProcessStartInfo.Arguments</c>.</summary>
        public static string Join(IEnumerable<string> arguments) =>
            string.Join(" ", arguments.Select(Quote));

        // Backslashes need doubling only before a quote, which includes the closing one.
        private static string Quote(string argument)
        {
            string doubled = Regex.Replace(argument, @"\\+(?=""|\z)", "$0$0");
            return "\"" + doubled.Replace("\"", "\\\"") + "\"";
        }
    }
}
