load("//tools:rules.bzl", "wiretape_library", "wiretape_test")

package(default_visibility = ["//recorder:users"])

wiretape_library(
    name = "redact",
    srcs = [
        "credentials.cc",
        "private_fields.cc",
        "pseudonyms.cc",
        "redactor.cc",
        "scrubber.cc",
        "unread_bytes.cc",
    ],
    hdrs = [
        "credentials.h",
        "message_copy.h",
        "private_fields.h",
        "pseudonyms.h",
        "redactor.h",
        "scrubber.h",
        "unread_bytes.h",
    ],
    deps = [
        "//core/base",
        "//core/codec",
        "//core/protocol",
        "//core/record",
        "//core/wire",
        "//recorder/flows",
    ],
)

wiretape_test(
    name = "redact_test",
    srcs = [
        "credentials_test.cc",
        "pseudonyms_test.cc",
        "redactor_test.cc",
        "test_protocols.h",
    ],
    deps = [
        ":redact",
        "//core/base",
        "//core/bedrock",
        "//core/java",
        "//core/nebula",
        "//core/record",
        "//core/testing",
        "//recorder/bedrock",
        "//recorder/java",
        "//recorder/nebula",
    ],
)
