from fss3c.cli import main

raise SystemExit(main())
