import { computed } from "@preact/signals";
import { PanelBottom, PanelLeft, PanelRight } from "lucide-preact";
import { dockToggles } from "../actions/view";
import { panels } from "../panels/registry";
import { docks, showPanel, type Side } from "../state/layout";
import { status } from "../state/project";
import { IconButton, performing } from "../widgets/Button";
import { Pending } from "../widgets/Pending";
import { Splitter } from "./Splitter";

const ICONS = { left: PanelLeft, right: PanelRight, bottom: PanelBottom };
const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
/** Until then a panel would say that the project is empty. */
const isOpen = computed(() => status.value !== null);
const reveal = (tab: HTMLElement | null) => tab?.scrollIntoView({ block: "nearest", inline: "nearest" });

export function Dock({ side }: { side: Side }) {
  const dock = docks[side];
  const tabs = panels.filter((panel) => panel.side === side);
  const shown = tabs.find((panel) => panel.id === dock.panel.value) ?? tabs[0];
  if (!shown) return null;
  const collapsed = dock.collapsed.value;
  const extent = shown.extent ?? dock;

  function switchTab(event: KeyboardEvent, index: number) {
    const step = ARROWS[event.key];
    const next = step && tabs.at((index + step) % tabs.length);
    if (!next) return;
    showPanel(side, next.id);
    document.getElementById(`tab-${next.id}`)?.focus();
  }

  return (
    <section
      class="dock"
      data-side={side}
      data-collapsed={collapsed}
      style={{ "--size": `${extent.size.value}px`, "--most": String(extent.share * 100) }}
    >
      <header>
        <div
          class="tabs"
          role="tablist"
          aria-label={dockToggles[side].label}
          onWheel={(event) => (event.currentTarget.scrollLeft += event.deltaY)}
        >
          {tabs.map((panel, index) => (
            <button
              key={panel.id}
              id={`tab-${panel.id}`}
              ref={panel === shown ? reveal : null}
              type="button"
              role="tab"
              aria-selected={panel === shown && !collapsed}
              tabIndex={panel === shown ? 0 : -1}
              onClick={() => showPanel(side, panel.id)}
              onKeyDown={(event) => switchTab(event, index)}
            >
              {panel.title}
              {panel.count?.() ? <span class="count">{panel.count()}</span> : null}
            </button>
          ))}
        </div>
        {!collapsed && shown.Tools && <shown.Tools />}
        <IconButton
          icon={ICONS[side]}
          label={`${collapsed ? "Show" : "Hide"} the ${side} panel`}
          {...performing(dockToggles[side])}
        />
      </header>
      {!collapsed && (
        <>
          <div class="panel" role="tabpanel" aria-labelledby={`tab-${shown.id}`}>
            {isOpen.value ? <shown.Content /> : <Pending />}
          </div>
          <Splitter side={side} extent={extent} />
        </>
      )}
    </section>
  );
}
