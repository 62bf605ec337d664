// Runs cua-driver in this process, one tool call for each line of input. Calls
// are timed here, so the peer pays nothing for the pipe.

import { createInterface } from "node:readline";
import { CuaDriver } from "@trycua/cua-driver";

/** @typedef {{name: string, arguments: Record<string, unknown>}} Call */
/** @typedef {{nanoseconds: number, text: string, structured: unknown, failed: boolean}} Reply */

const driver = CuaDriver.create(undefined);

/** @type {(call: Call) => Promise<Reply>} */
async function run(call) {
  const args = JSON.stringify(call.arguments);
  const began = process.hrtime.bigint();
  const result = await driver.callTool(call.name, args);
  const nanoseconds = Number(process.hrtime.bigint() - began);
  return { nanoseconds, text: result.text, structured: JSON.parse(result.structuredJson ?? "null"), failed: result.isError };
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await run(JSON.parse(line)).catch((error) => ({ text: String(error), failed: true }))));
}
process.exit(0);
