import type { AgentLaunch } from "../api/generated";

export interface McpClient {
  name: string;
  /** What to do with the text. */
  advice: string;
  text: (launch: AgentLaunch) => string;
}

const server = ({ command, args, home }: AgentLaunch) => ({
  command,
  args,
  env: home ? { WEFT_HOME: home } : undefined,
});
const json = (value: unknown) => JSON.stringify(value, null, 2);
const standard = (launch: AgentLaunch) => json({ mcpServers: { weft: server(launch) } });
const shellWord = (word: string) => (/^[\w./=:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

export const MCP_CLIENTS: McpClient[] = [
  {
    name: "Claude Code",
    advice: "Run this in a terminal.",
    text: ({ command, args, home }) =>
      ["claude", "mcp", "add", "weft", ...(home ? ["-e", `WEFT_HOME=${home}`] : []), "--", command, ...args]
        .map(shellWord)
        .join(" "),
  },
  { name: "Cursor", advice: "Put this in .cursor/mcp.json.", text: standard },
  {
    name: "VS Code",
    advice: "Put this in .vscode/mcp.json.",
    text: (launch) => json({ servers: { weft: { type: "stdio", ...server(launch) } } }),
  },
  {
    name: "Codex",
    advice: "Add this to ~/.codex/config.toml.",
    text: ({ command, args, home }) =>
      [
        "[mcp_servers.weft]",
        `command = ${JSON.stringify(command)}`,
        `args = ${JSON.stringify(args)}`,
        ...(home ? [`env = { WEFT_HOME = ${JSON.stringify(home)} }`] : []),
      ].join("\n"),
  },
  { name: "Others", advice: "Claude Desktop and most other clients take this in their MCP settings.", text: standard },
];
