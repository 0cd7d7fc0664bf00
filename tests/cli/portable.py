"""The tests of the command that hold on Linux and on Windows alike."""

PORTABLE_MODULES = [
    "test_words",
    "test_files",
    "test_batch",
    "test_presets",
    "test_kept",
    "test_previews",
    "test_pixels",
    "test_folders",
    "test_originals",
    "test_public_files",
]
