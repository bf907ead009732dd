"""`make test-forge` runs these. Plain pytest does not collect them."""

import os

collect_ignore_glob = [] if os.environ.get("FORGE_TOOLS") else ["*"]
