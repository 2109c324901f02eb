import { FileCode2, Maximize2, Minimize2, PanelRightClose, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import * as actions from "../../actions/script";
import type { ScriptEntry } from "../../api/generated";
import { Splitter } from "../../editor/Splitter";
import { faults } from "../../state/console";
import { scriptExtent } from "../../state/layout";
import { closeScript, openScript, paneShown, problems, scriptName, shownTab, tabs } from "../../state/scripts";
import { IconButton, performing } from "../../widgets/Button";
import { MoreButton } from "../../widgets/MoreButton";
import { Pending } from "../../widgets/Pending";
import type { ScriptEditor } from "./ScriptEditor";

const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest", inline: "nearest" });

function Tab({ script: { id, module, file }, index }: { script: ScriptEntry; index: number }) {
  const [name, isShown] = [scriptName(module), id === shownTab.value];
  const isBroken =
    problems.value[id]?.some(({ kind }) => kind === "error") || faults.value.some(({ script }) => script === id);

  function press(event: KeyboardEvent) {
    const step = ARROWS[event.key];
    const next = step && tabs.value.at((index + step) % tabs.value.length);
    if (event.key === "Delete") {
      event.preventDefault();
      closeScript(id);
    } else if (next) {
      shownTab.value = next.id;
      document.getElementById(`script-tab-${next.id}`)?.focus();
    }
  }

  return (
    <div ref={isShown ? reveal : null} class="script-tab" data-shown={isShown} data-broken={isBroken}>
      <button
        id={`script-tab-${id}`}
        type="button"
        role="tab"
        aria-selected={isShown}
        aria-description={isBroken ? "It has an error" : undefined}
        tabIndex={isShown ? 0 : -1}
        data-tip={file}
        onClick={() => openScript(id)}
        onAuxClick={(event) => event.button === 1 && closeScript(id)}
        onKeyDown={press}
      >
        <FileCode2 />
        <span class="clip">{name}</span>
      </button>
      <IconButton icon={X} label={`Close ${name}`} tabIndex={-1} onClick={() => closeScript(id)} />
    </div>
  );
}

/** Each open script keeps its editor, and so its undo history, while another shows. */
function Editors() {
  const [{ Editor, error }, setChunk] = useState<{ Editor?: typeof ScriptEditor; error?: string }>({});
  useEffect(() => {
    import("./ScriptEditor").then(
      ({ ScriptEditor }) => setChunk({ Editor: ScriptEditor }),
      () => setChunk({ error: "The script editor did not load. Check that Weft is running, then reload this page." }),
    );
  }, []);
  if (error) return <p class="empty">{error}</p>;
  if (!Editor) return <Pending />;
  return (
    <>
      {tabs.value.map((script) => (
        <Editor key={script.id} script={script} shown={paneShown.value && script.id === shownTab.value} />
      ))}
    </>
  );
}

/** Lies beside the viewport, so that the game shows each change as it is typed. */
export function ScriptPane() {
  if (tabs.value.length === 0) return null;
  const { ofOpen, find, create, widen, togglePane } = actions;
  const isWide = widen.checked?.();
  return (
    <section
      class="script-pane"
      aria-label="Script editor"
      data-side="right"
      data-wide={isWide}
      hidden={!paneShown.value}
      style={{ "--size": `${scriptExtent.size.value}px` }}
    >
      <header>
        <div class="script-tabs" role="tablist" aria-label="Open scripts">
          {tabs.value.map((script, index) => (
            <Tab key={script.id} script={script} index={index} />
          ))}
        </div>
        <MoreButton
          label="Actions for this script"
          groups={[[find, ofOpen.attach], [ofOpen.rename, ofOpen.remove], [create]]}
        />
        <IconButton
          icon={isWide ? Minimize2 : Maximize2}
          label={isWide ? "Show the side panels" : widen.label}
          {...performing(widen)}
        />
        <IconButton icon={PanelRightClose} label="Hide the script editor" {...performing(togglePane)} />
      </header>
      <div class="script-editors">
        <Editors />
      </div>
      <Splitter side="right" label="Resize the script editor" extent={scriptExtent} />
    </section>
  );
}
