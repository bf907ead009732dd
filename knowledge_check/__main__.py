import sys

from knowledge_check.cli import main

sys.exit(main())
