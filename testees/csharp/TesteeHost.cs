#nullable enable
using System;
using System.IO;
using System.Linq;

namespace Wiretape
{
    /// <summary>
    /// Serves a codec to <c>wiretape certify</c>, by the protocol of docs/testees.md.
    /// <code>TesteeHost.Serve("my-server 1.2", new MyCodec(), Console.In, Console.Out);</code>
    /// </summary>
    public static class TesteeHost
    {
        private static readonly string[] Operations = { "round_trip", "decode", "encode" };

        /// <summary>Greets, and then answers each request until the input ends.</summary>
        public static void Serve(
            string name, ITesteeCodec codec, TextReader requests, TextWriter replies)
        {
            Send(Greeting(name, codec), replies);
            while (requests.ReadLine() is string line)
            {
                JsonValue request = JsonReader.Parse(line);
                JsonValue reply = JsonValue.NewObject();
                reply["id"] = request["id"];
                try
                {
                    Answer(codec, request, reply);
                }
                catch (FormatException refusal)
                {
                    reply["error"] = JsonValue.Of(refusal.Message);
                }
                Send(reply, replies);
            }
        }

        private static JsonValue Greeting(string name, ITesteeCodec codec)
        {
            JsonValue scope = JsonValue.NewObject();
            scope["protocol"] = JsonValue.Of(codec.Protocol);
            scope["versions"] = JsonValue.Of(codec.Versions.Select(each => JsonValue.Of(each)));
            scope["operations"] = JsonValue.Of(Operations.Select(JsonValue.Of));
            scope["messages"] = JsonValue.Of(codec.Messages.Select(JsonValue.Of));

            JsonValue greeting = JsonValue.NewObject();
            greeting["wiretape"] = JsonValue.Of(1);
            greeting["name"] = JsonValue.Of(name);
            greeting["protocols"] = JsonValue.Of(new[] { scope });
            return greeting;
        }

        private static void Answer(ITesteeCodec codec, JsonValue request, JsonValue reply)
        {
            string operation = request["op"].AsString();
            if (!Operations.Contains(operation))
            {
                reply["skip"] = JsonValue.Of($"unknown operation {operation}");
                return;
            }

            // A round trip takes its request as a decode does, and replies as an encode does.
            int version = (int)request["version"].AsInt64();
            (string message, JsonValue fields) = operation == "encode"
                ? (request["message"].AsString(), request["fields"])
                : codec.Decode(version, Hex.Decode(request["hex"].AsString()));
            if (operation == "decode")
            {
                reply["message"] = JsonValue.Of(message);
                reply["fields"] = fields;
            }
            else
            {
                reply["hex"] = JsonValue.Of(Hex.Encode(codec.Encode(version, message, fields)));
            }
        }

        private static void Send(JsonValue line, TextWriter replies)
        {
            replies.Write($"{line}\n");
            replies.Flush();
        }
    }
}
