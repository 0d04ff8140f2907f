#nullable enable
using System.Collections.Generic;

namespace Wiretape
{
    /// <summary>
    /// A serializer under test. Bytes are a whole message, from its id on, and fields are spelt as
    /// <c>wiretape dump --json</c> prints them. To refuse bad input, throw
    /// <see cref="System.FormatException"/>. Any other exception ends the testee, so that a bug
    /// cannot pass for a correct refusal.
    /// </summary>
    public interface ITesteeCodec
    {
        string Protocol { get; }

        IEnumerable<int> Versions { get; }

        /// <summary>The names of the messages that it claims.</summary>
        IEnumerable<string> Messages { get; }

        (string Message, JsonValue Fields) Decode(int version, byte[] bytes);

        byte[] Encode(int version, string message, JsonValue fields);
    }
}
