// Drives an MCP server with the TypeScript client, for the gateway's tests.
//
//   node client.js PROTOCOL COMMAND [ARGS…]
//   node client.js PROTOCOL URL TOKEN
//
// Each line of input is a Call, and is answered by one line of output, a Reply.
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/**
 * @typedef {object} Call
 * @property {string} tool
 * @property {Record<string, unknown>} arguments
 * @property {string[] | null} answers To each ask: how far to allow it, or "no".
 *
 * @typedef {object} Reply
 * @property {string} text
 * @property {boolean} failed
 * @property {string[]} asks
 * @property {number} progress
 * @property {string | undefined} protocol
 */

const [protocol, command, ...args] = process.argv.slice(2);
const client = new Client(
  { name: "test", version: "1" },
  {
    capabilities: { elicitation: { form: {} } },
    versionNegotiation: { mode: protocol === "auto" ? "auto" : protocol >= "2026-07-28" ? { pin: protocol } : "legacy" },
  },
);

/** @type {string[]} */
let answers = [];
/** @type {string[]} */
let asks = [];
client.setRequestHandler("elicitation/create", (request) => {
  const allow = answers[asks.length] ?? "no";
  asks.push(request.params.message);
  return allow === "no" ? { action: "decline" } : { action: "accept", content: { allow } };
});
await client.connect(
  command.startsWith("http://")
    ? new StreamableHTTPClientTransport(new URL(command), { requestInit: { headers: { Authorization: `Bearer ${args[0]}` } } })
    : new StdioClientTransport({ command, args, stderr: "ignore" }),
);

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {Call} */
  const call = JSON.parse(line);
  answers = call.answers ?? [];
  asks = [];
  let progress = 0;
  const result = await client.callTool({ name: call.tool, arguments: call.arguments }, { onprogress: () => void progress++ });
  /** @type {Reply} */
  const reply = {
    text: result.content.map((block) => (block.type === "text" ? block.text : "")).join("\n"),
    failed: result.isError ?? false,
    asks,
    progress,
    protocol: client.getNegotiatedProtocolVersion(),
  };
  console.log(JSON.stringify(reply));
}
await client.close();
