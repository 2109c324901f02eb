import assert from "node:assert/strict";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Person } from "./person";

/** An answer's JSON, which a test reads freely. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Answer = Record<string, any>;

/** The official SDK's client, on a `weft mcp` of a person's. */
export class Agent {
  readonly client = new Client({ name: "Robin", version: "1" });
  /** The last tool's. */
  result: CallToolResult = { content: [] };

  static async of(person: Person, context: TestContext, args = ["-C", person.project]): Promise<Agent> {
    const agent = new Agent();
    const env = { ...process.env, WEFT_HOME: join(person.folder, "home"), WEFT_NETWORK: "loopback" };
    const command = join(process.env.WEFT_BIN ?? "", "weft");
    await agent.client.connect(new StdioClientTransport({ command, args: ["mcp", ...args], cwd: person.folder, env }));
    context.after(() => agent.client.close());
    return agent;
  }

  async use(tool: string, input: object = {}): Promise<Answer> {
    const answer = await this.call(tool, input);
    assert(!this.result.isError, JSON.stringify(answer));
    return answer;
  }

  async isRefused(tool: string, input: object, reason: RegExp) {
    const answer = await this.call(tool, input);
    assert(this.result.isError, JSON.stringify(answer));
    assert.match((answer.error as { message: string }).message, reason);
  }

  /** Every answer says where the agent is, and is small. */
  private async call(tool: string, input: object): Promise<Answer> {
    const request = { name: `weft_${tool}`, arguments: { ...input } };
    this.result = (await this.client.callTool(request, undefined, { timeout: 300_000 })) as CallToolResult;
    const [first] = this.result.content;
    assert(first?.type === "text");
    assert(Buffer.byteLength(JSON.stringify(first)) <= 20_000, `${tool} gave ${first.text.length} bytes`);
    const answer = JSON.parse(first.text) as Answer;
    assert.deepEqual(
      ["project", "workspace", "scene", "link"].filter((name) => !(name in answer)),
      [],
    );
    return answer;
  }
}
