import { Copy } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import { copyText } from "../lib/clipboard";
import { MCP_CLIENTS } from "../lib/mcpClients";
import { closeDialog } from "../state/overlays";
import { useQuery } from "../state/query";
import { agents } from "../state/sight";
import { notify } from "../state/toasts";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { Segments } from "../widgets/Segments";

export function AgentDialog() {
  const { data, error } = useQuery("agent", () => call("agentSetup", {}));
  const [client, setClient] = useState(MCP_CLIENTS[0]!);
  const [folder, setFolder] = useState("");
  const text =
    data && client.text({ ...data, args: [...data.args, ...(folder.trim() ? ["--allow-import", folder.trim()] : [])] });
  const copy = async () => text && notify("info", (await copyText(text)) ? "Copied." : "Select the text to copy it.");
  const connected = agents.value.map(({ person }) => person.name).join(", ");
  return (
    <Dialog
      title="Connect an agent"
      error={error ?? null}
      onSubmit={() => void copy()}
      footer={
        <>
          <Button onClick={closeDialog}>Close</Button>
          <Button primary type="submit" icon={Copy} disabled={!text}>
            Copy
          </Button>
        </>
      }
    >
      <p class="hint">
        A coding agent can build, play-test and look at this game over MCP. It writes only to a workspace of its own,
        and only a person can merge that.
      </p>
      <Segments
        label="Client"
        value={client.name}
        options={MCP_CLIENTS.map(({ name }) => ({ value: name, label: name }))}
        onPick={(name) => setClient(MCP_CLIENTS.find((it) => it.name === name)!)}
      />
      <label class="labelled">
        <span>{client.advice}</span>
        <textarea class="text configuration" aria-label="Configuration" readOnly rows={9} value={text ?? ""} />
      </label>
      <label class="labelled">
        <span>A folder that it may import art from (optional)</span>
        <input
          class="text"
          spellcheck={false}
          value={folder}
          onInput={({ currentTarget }) => setFolder(currentTarget.value)}
        />
      </label>
      <p class={connected ? "good" : "hint"} role="status">
        {connected ? `At work: ${connected}` : "An agent shows here once it has used a tool."}
      </p>
    </Dialog>
  );
}
