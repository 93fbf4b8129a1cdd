"""For schedulers, which know the interpreter's path but not the script's."""

from dreamkit.cli import main

raise SystemExit(main())
