import { FolderOpen, ShieldAlert, Trash2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call, upload } from "../api/client";
import type { PackageList, PackageReport, Proposal } from "../api/generated";
import { chooseFiles } from "../lib/files";
import { counted } from "../lib/words";
import { apply } from "../state/edits";
import { closeDialog, openDialog } from "../state/overlays";
import { canEdit, inspected } from "../state/project";
import { notify, notifyError } from "../state/toasts";
import { Button, IconButton } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";

const back = () => openDialog(<PackagesDialog />);

function Consent({ source, review }: { source: string; review: PackageReport }) {
  const { name, version, description, hash, capabilities, scripts, prefabs } = review;
  const { busy, error, run } = useTask();

  async function install() {
    const { warnings } = await call("installPackage", { source, hash });
    notify("info", [`Installed ${name} ${version}.`, ...warnings].join("\n"));
    back();
  }

  return (
    <Dialog
      title={`Install ${name} ${version}?`}
      error={error}
      onSubmit={() => run(install)}
      footer={
        <>
          <Button onClick={back}>Cancel</Button>
          <Button primary type="submit" busy={busy}>
            Accept and install
          </Button>
        </>
      }
    >
      <p>{description}</p>
      <ul class="grants" aria-label="Capabilities">
        {capabilities.map((grant) => (
          <li key={grant.name} class="line">
            <ShieldAlert /> It may {grant.meaning}.
          </li>
        ))}
      </ul>
      <p class="hint">
        {capabilities.length === 0 && "It asks for no capability. "}
        It adds {counted(scripts.length, "script")} and {counted(prefabs.length, "prefab")}, as one step that you can
        undo. Its hash starts with <code>{hash.slice(0, 16)}</code>.
      </p>
    </Dialog>
  );
}

function Preview({ proposal: { transaction, steps, warnings } }: { proposal: Proposal }) {
  const label = transaction.label ?? "";
  return (
    <Dialog
      title={label}
      error={null}
      onSubmit={() => apply(label, ...transaction.ops) && closeDialog()}
      footer={
        <>
          <Button onClick={back}>Cancel</Button>
          <Button primary type="submit">
            Accept
          </Button>
        </>
      }
    >
      <p class="hint">The package proposes {counted(steps.length, "edit")}. Nothing has changed yet.</p>
      <ol class="offers" aria-label="Proposed edits">
        {steps.map((step, index) => (
          <li key={index}>
            <details>
              <summary>{step}</summary>
              <pre>{JSON.stringify(transaction.ops[index], null, 2)}</pre>
            </details>
          </li>
        ))}
      </ol>
      {warnings.map((warning) => (
        <p key={warning} class="hint">
          {warning}
        </p>
      ))}
    </Dialog>
  );
}

export function PackagesDialog() {
  const [list, setList] = useState<PackageList>({ packages: [], available: [] });
  const [folder, setFolder] = useState("");
  const { error, run } = useTask();
  const refresh = () => call("listPackages", {}).then(setList);
  useEffect(() => void refresh().catch(notifyError), []);

  const review = async (source: string) =>
    openDialog(<Consent source={source} review={await call("reviewPackage", { source })} />);

  async function chooseArchive() {
    const [chosen] = await chooseFiles("files");
    if (chosen) await review(await upload(crypto.randomUUID(), chosen.path, chosen.file, new AbortController().signal));
  }

  async function propose(name: string, command: string) {
    const selection = inspected.value.active ? [inspected.value.active.id] : [];
    openDialog(<Preview proposal={await call("proposeCommand", { package: name, command, selection })} />);
  }

  const others = list.available.filter(({ hash }) => !list.packages.some((own) => own.hash === hash));
  return (
    <Dialog
      title="Packages"
      error={error}
      onSubmit={() => folder.trim() && run(() => review(folder.trim()))}
      footer={
        <>
          <Button icon={FolderOpen} disabled={!canEdit.value} onClick={() => run(chooseArchive)}>
            Install a .zip…
          </Button>
          <Button onClick={closeDialog}>Close</Button>
          <Button primary type="submit" disabled={!canEdit.value || !folder.trim()}>
            Review
          </Button>
        </>
      }
    >
      <ul class="offers" aria-label="Packages">
        {[...list.packages, ...others].map((report) => {
          const { name, version, description, hash, commands } = report;
          const isInstalled = list.packages.includes(report);
          return (
            <li key={hash} class="offer" aria-label={name}>
              <div>
                <strong>{name}</strong> <span class="hint">{isInstalled ? `${version}, installed` : version}</span>
                <p class="hint">{description}</p>
                {(isInstalled ? commands : []).map((command) => (
                  <Button key={command} disabled={!canEdit.value} onClick={() => run(() => propose(name, command))}>
                    {command}…
                  </Button>
                ))}
              </div>
              {isInstalled ? (
                <IconButton
                  icon={Trash2}
                  label={`Remove ${name}`}
                  disabled={!canEdit.value}
                  onClick={() => run(() => call("removePackage", { name }).then(refresh))}
                />
              ) : (
                <Button disabled={!canEdit.value} onClick={() => run(() => review(name))}>
                  Install…
                </Button>
              )}
            </li>
          );
        })}
      </ul>
      <label class="labelled">
        <span>The path of another package's folder</span>
        <input
          class="text"
          spellcheck={false}
          value={folder}
          onInput={({ currentTarget }) => setFolder(currentTarget.value)}
        />
      </label>
    </Dialog>
  );
}
