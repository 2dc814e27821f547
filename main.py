from graph_agent.cli import main

raise SystemExit(main())
