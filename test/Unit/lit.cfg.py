import lit.formats

config.name = "SQTT-Unit"
config.suffixes = []
config.test_format = lit.formats.GoogleTest("bin", "Tests")
# Without a build of the unit tests there is nothing to find.
config.test_source_root = config.test_source_root or "."
