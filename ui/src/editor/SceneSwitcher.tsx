import { ChevronDown, Clapperboard } from "lucide-preact";
import { management, openers } from "../actions/scene";
import { connected, openScene, scene } from "../state/project";
import { Menu } from "../widgets/Menu";
import { useOpener } from "../widgets/useOpener";

export function SceneSwitcher() {
  const { anchor, close, button } = useOpener("menu");
  if (!openScene.value) return null;
  const name = scene.value?.name ?? "Not in this workspace";
  return (
    <>
      <button
        type="button"
        class="ghost switcher"
        aria-label={`Scene: ${name}`}
        data-tip="Open another scene"
        disabled={!connected.value}
        {...button}
      >
        <Clapperboard />
        <span class="clip">{name}</span>
        <ChevronDown />
      </button>
      {anchor && <Menu label="Scenes" anchor={anchor} groups={[openers(), management]} onClose={close} />}
    </>
  );
}
