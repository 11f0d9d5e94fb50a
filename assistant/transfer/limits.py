"""Where an import refuses. Each limit is far above any real export, and keeps a hostile file from filling memory."""

# Years of daily ChatGPT use come to a few hundred megabytes of JSON.
MAX_BYTES = 4 * 2**30
MAX_FILES = 200_000
# One line, conversation or document is held in memory whole.
MAX_ITEM_CHARACTERS = 64 * 2**20
MAX_MESSAGE_CHARACTERS = 4 * 2**20
# Real exports nest about ten deep.
MAX_NESTING = 100
# Chat logs shrink up to thirtyfold, and a zip bomb a thousandfold. Small members can do no harm at any ratio.
MAX_COMPRESSION_RATIO = 500
RATIO_APPLIES_FROM_BYTES = 8 * 2**20
# A PDF, a Word file or a book is opened whole. Most of a large one is pictures.
MAX_DOCUMENT_BYTES = 256 * 2**20
MAX_PAGES = 5_000
# Parsed, markup takes some forty times its size.
MAX_MARKUP_BYTES = 16 * 2**20
