import { FileCode2, FilePlus2, Plus, SquarePen } from "lucide-preact";
import { perform } from "../../actions/action";
import { attachScript, create, scriptActions } from "../../actions/script";
import type { ScriptEntry } from "../../api/generated";
import { followDrag } from "../../lib/drag";
import { carried } from "../../state/overlays";
import { canEdit } from "../../state/project";
import { openScript, scriptName, scripts, shownScript } from "../../state/scripts";
import { Button, IconButton, performing } from "../../widgets/Button";
import { MoreButton, openMore } from "../../widgets/MoreButton";
import { dropTarget } from "../outliner/rows";

function putDown() {
  carried.value = null;
  dropTarget.value = null;
}

/** Attaches the script if the press becomes a drag to a row of the outliner. */
function drag(press: PointerEvent, { module }: ScriptEntry) {
  if (press.button !== 0 || !canEdit.value) return;
  followDrag(press, {
    cursor: "grabbing",
    move({ clientX: x, clientY: y }) {
      carried.value = { label: scriptName(module), x, y };
      const target = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-entity]")?.dataset.entity;
      dropTarget.value = target ? { target, place: "inside" } : null;
    },
    drop() {
      if (dropTarget.value) attachScript(dropTarget.value.target, module);
      putDown();
    },
    cancel: putDown,
  });
}

function Script({ script }: { script: ScriptEntry }) {
  const name = scriptName(script.module);
  const { attach, rename, remove } = scriptActions(() => script);
  const open = { label: "Open script", icon: SquarePen, run: () => openScript(script.id) };
  const more = {
    label: `Actions for ${name}`,
    groups: [
      [open, attach],
      [rename, remove],
    ],
  };

  function press(event: KeyboardEvent) {
    const action = { F2: rename, Delete: remove }[event.key];
    if (!action) return;
    event.preventDefault();
    perform(action);
  }

  return (
    <li class="prefab" data-open={script === shownScript.value} onContextMenu={(event) => openMore(event, more)}>
      <button
        type="button"
        class="asset"
        data-tip={`${script.file}\nClick to edit it. Drag it to a row of the outliner to attach it.`}
        onPointerDown={(event) => drag(event, script)}
        onClick={open.run}
        onKeyDown={press}
      >
        <span class="asset-picture">
          <FileCode2 />
        </span>
        <span class="clip">{name}</span>
      </button>
      <MoreButton {...more} />
    </li>
  );
}

export function Scripts() {
  if (scripts.value.length === 0) {
    return (
      <div class="empty">
        <p>No scripts yet. Start from an example, or save a Lua file in the project's Scripts folder.</p>
        <Button icon={FilePlus2} {...performing(create)}>
          {create.label}
        </Button>
      </div>
    );
  }
  return (
    <ul class="assets" aria-label="Scripts">
      {scripts.value.map((script) => (
        <Script key={script.id} script={script} />
      ))}
    </ul>
  );
}

export function ScriptTools() {
  return <IconButton icon={Plus} label="New script" {...performing(create)} />;
}
