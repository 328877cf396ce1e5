// Loaded into a server with --require, so that a test can kill that very process.
require("node:fs").writeFileSync(String(process.env.PID_FILE), String(process.pid));
