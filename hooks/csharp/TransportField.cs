#nullable enable
using System;
using System.Reflection;
using Nebula;

namespace Wiretape
{
    /// <summary>
    /// Reaches the transport of a worker, gateway or client. Each builds its own in
    /// <c>Initialize</c>, keeps it in a private field, and has no setting that replaces it.
    /// </summary>
    public static class TransportField
    {
        private const string Name = "_transport";
        private const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;

        /// <summary>
        /// Gives the node's transport to <paramref name="replace"/>, and the result to the node.
        /// Call it after <c>Initialize</c> and before the first poll.
        /// </summary>
        /// <exception cref="InvalidOperationException">The node has no transport yet.</exception>
        /// <exception cref="MissingFieldException">The node has no such field.</exception>
        public static T Replace<T>(object node, Func<ITransport, T> replace) where T : ITransport
        {
            FieldInfo field = Find(node.GetType());
            if (field.GetValue(node) is not ITransport current)
            {
                throw new InvalidOperationException("The node has not been initialized.");
            }
            T replacement = replace(current);
            field.SetValue(node, replacement);
            return replacement;
        }

        private static FieldInfo Find(Type node)
        {
            for (Type? type = node; type != null; type = type.BaseType)
            {
                FieldInfo? field = type.GetField(Name, Private);
                if (field?.FieldType == typeof(ITransport)) return field;
            }
            throw new MissingFieldException(node.Name, Name);
        }
    }
}
