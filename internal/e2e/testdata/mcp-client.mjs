// @ts-check
// Enters text in Mousepad and saves it, through the official TypeScript client.
// Usage: node mcp-client.mjs DESKHAND TEXT FILE IMAGE
import { writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

/** @typedef {import("@modelcontextprotocol/sdk/types.js").CallToolResult} Result */

const [command, text, file, image] = process.argv.slice(2);
const env = /** @type {Record<string, string>} */ (process.env);
const client = new Client({ name: "outside-check", version: "1" }, { capabilities: { elicitation: {} } });
client.setRequestHandler(ElicitRequestSchema, (request) => {
  console.log(`asked: ${request.params.message}`);
  return { action: "accept", content: { allow: true } };
});
await client.connect(new StdioClientTransport({ command, args: ["mcp"], env }));

/**
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @returns {Promise<Result>}
 */
async function call(name, args) {
  const result = /** @type {Result} */ (await client.callTool({ name, arguments: args }));
  if (result.isError) throw new Error(`${name}: ${JSON.stringify(result.content)}`);
  return result;
}

/**
 * @param {Result} result
 * @returns {string}
 */
function textOf(result) {
  return result.content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
}

/**
 * @param {Result} result
 * @param {string} description how the element's line goes on after its ID
 * @returns {string}
 */
function idOf(result, description) {
  const lines = textOf(result);
  const found = new RegExp(`(e\\d+) ${description}`).exec(lines);
  if (!found) throw new Error(`no ${description} in ${lines}`);
  return found[1];
}

// The client checks every schema as it reads the list.
await client.listTools();
const editor = await call("see", { app: "Mousepad" });
await call("type", { text, on: idOf(editor, "textArea") });
await call("press", { keys: ["mod+home"], snapshot: "latest" });
const dialog = await call("menu", { action: "click", path: "File > Save As", app: "Mousepad", expect: "Cancel" });
await call("set_value", { value: file, on: idOf(dialog, "textField") });
// The dialog enables its button a moment after the name changes.
const deadline = Date.now() + 60_000;
while (/"Save".* disabled/.test(textOf(await call("see", { app: "Mousepad" }))) && Date.now() < deadline) {
  await setTimeout(50);
}
await call("click", { on: idOf(dialog, 'button "Save"') });
for (const block of (await call("see", { app: "Mousepad", screenshot: true })).content) {
  if (block.type === "image") writeFileSync(image, Buffer.from(block.data, "base64"));
}
await client.close();
