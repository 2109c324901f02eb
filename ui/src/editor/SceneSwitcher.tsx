import { ChevronDown, Clapperboard, Component } from "lucide-preact";
import { openers as prefabOpeners } from "../actions/prefab";
import { management, openers } from "../actions/scene";
import { connected, openPrefab, openScene, scene } from "../state/project";
import { Menu } from "../widgets/Menu";
import { useOpener } from "../widgets/useOpener";

export function SceneSwitcher() {
  const { anchor, close, button } = useOpener("menu");
  if (!openScene.value) return null;
  const name = scene.value?.name ?? "Not in this workspace";
  const groups = [openers(), prefabOpeners(), management].filter((group) => group.length > 0);
  return (
    <>
      <button
        type="button"
        class="ghost switcher"
        aria-label={`${openPrefab.value ? "Prefab" : "Scene"}: ${name}`}
        data-branch={openPrefab.value !== undefined}
        data-tip="Open another scene, or a prefab"
        disabled={!connected.value}
        {...button}
      >
        {openPrefab.value ? <Component /> : <Clapperboard />}
        <span class="clip">{name}</span>
        <ChevronDown />
      </button>
      {anchor && <Menu label="Scenes" anchor={anchor} groups={groups} onClose={close} />}
    </>
  );
}
