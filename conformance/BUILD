# The packages that may depend on this layer.
package_group(
    name = "users",
    packages = [
        "//cli/...",
        "//conformance/...",
        "//protocols/...",
        "//tools/...",
    ],
)
