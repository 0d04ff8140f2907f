#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Wiretape
{
    /// <summary>Parses JSON, for which .NET Standard has nothing built in.</summary>
    public sealed class JsonReader
    {
        // The parser recurses, and a stack overflow cannot be caught.
        private const int MostDepth = 256;

        private readonly string _text;
        private int _at;

        private JsonReader(string text) => _text = text;

        /// <summary>The text must be one value. Of keys that repeat, the last one counts.</summary>
        /// <exception cref="FormatException">It gives the column and the cause.</exception>
        public static JsonValue Parse(string text)
        {
            var reader = new JsonReader(text);
            JsonValue value = reader.ReadValue(depth: 0);
            reader.SkipSpace();
            if (reader._at < text.Length) throw reader.Expected("the end of the line");
            return value;
        }

        private char Next => _at < _text.Length ? _text[_at] : '\0';

        private JsonValue ReadValue(int depth)
        {
            if (depth > MostDepth) throw Expected($"at most {MostDepth} levels of nesting");
            SkipSpace();
            if (Take("{")) return ReadObject(depth);
            if (Take("[")) return ReadArray(depth);
            if (Take("\"")) return JsonValue.Of(ReadString());
            if (Take("true")) return JsonValue.Of(true);
            if (Take("false")) return JsonValue.Of(false);
            if (Take("null")) return JsonValue.Null;
            if (Next is '-' or (>= '0' and <= '9')) return ReadNumber();
            throw Expected("a value");
        }

        private JsonValue ReadObject(int depth)
        {
            JsonValue result = JsonValue.NewObject();
            if (TakeAfterSpace("}")) return result;
            do
            {
                if (!TakeAfterSpace("\"")) throw Expected("a key");
                string key = ReadString();
                if (!TakeAfterSpace(":")) throw Expected("':'");
                result[key] = ReadValue(depth + 1);
            }
            while (TakeAfterSpace(","));
            if (!Take("}")) throw Expected("',' or '}'");
            return result;
        }

        private JsonValue ReadArray(int depth)
        {
            var items = new List<JsonValue>();
            if (TakeAfterSpace("]")) return JsonValue.Of(items);
            do
            {
                items.Add(ReadValue(depth + 1));
            }
            while (TakeAfterSpace(","));
            if (!Take("]")) throw Expected("',' or ']'");
            return JsonValue.Of(items);
        }

        private string ReadString()
        {
            var result = new StringBuilder();
            while (true)
            {
                int start = _at;
                while (Next >= ' ' && Next != '"' && Next != '\\') _at++;
                result.Append(_text, start, _at - start);
                if (Take("\"")) return result.ToString();
                if (!Take("\\")) throw Expected("a closing quote");
                result.Append(ReadEscape());
            }
        }

        private char ReadEscape()
        {
            if (Take("u")) return ReadCodeUnit();
            int index = "\"\\/bfnrt".IndexOf(Next);
            if (index < 0) throw Expected("an escape");
            _at++;
            return "\"\\/\b\f\n\r\t"[index];
        }

        private char ReadCodeUnit()
        {
            int unit = 0;
            for (int i = 0; i < 4; i++)
            {
                if (!Uri.IsHexDigit(Next)) throw Expected("a hex digit");
                unit = 16 * unit + Hex.ValueOf(Next);
                _at++;
            }
            return (char)unit;
        }

        private JsonValue ReadNumber()
        {
            int start = _at;
            Take("-");
            if (!Take("0")) SkipDigits();
            if (Take(".")) SkipDigits();
            if (Take("e") || Take("E"))
            {
                if (!Take("+")) Take("-");
                SkipDigits();
            }
            return new JsonValue(JsonKind.Number, _text.Substring(start, _at - start));
        }

        private void SkipDigits()
        {
            int start = _at;
            while (Next is >= '0' and <= '9') _at++;
            if (_at == start) throw Expected("a digit");
        }

        private void SkipSpace()
        {
            while (Next is ' ' or '\t' or '\r' or '\n') _at++;
        }

        private bool TakeAfterSpace(string token)
        {
            SkipSpace();
            return Take(token);
        }

        private bool Take(string token)
        {
            if (string.CompareOrdinal(_text, _at, token, 0, token.Length) != 0) return false;
            _at += token.Length;
            return true;
        }

        private FormatException Expected(string what) =>
            new FormatException($"expected {what} at column {_at + 1}");
    }
}
