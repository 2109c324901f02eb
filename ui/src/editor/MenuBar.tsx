import { Fragment } from "preact";
import { useRef, useState } from "preact/hooks";
import { menus } from "../actions/registry";
import { Menu } from "../widgets/Menu";

export function MenuBar() {
  const buttons = useRef<(HTMLElement | null)[]>([]);
  const [open, setOpen] = useState<number | null>(null);
  const beside = (index: number, step: number) => (index + step + menus.length) % menus.length;

  function press(event: KeyboardEvent, index: number) {
    if (event.key === "ArrowDown") setOpen(index);
    else if (event.key === "ArrowLeft") buttons.current[beside(index, -1)]?.focus();
    else if (event.key === "ArrowRight") buttons.current[beside(index, 1)]?.focus();
  }

  return (
    <div class="menubar" role="menubar" aria-label="Main menu">
      {menus.map(({ label, groups }, index) => (
        <Fragment key={label}>
          <button
            ref={(button) => void (buttons.current[index] = button)}
            type="button"
            class="ghost"
            role="menuitem"
            aria-haspopup="menu"
            aria-expanded={open === index}
            onClick={() => setOpen(open === index ? null : index)}
            onPointerEnter={() => open !== null && setOpen(index)}
            onKeyDown={(event) => press(event, index)}
          >
            {label}
          </button>
          {open === index && (
            <Menu
              label={label}
              groups={groups}
              anchor={buttons.current[index]!}
              onClose={() => setOpen(null)}
              onSideways={(step) => setOpen(beside(index, step))}
            />
          )}
        </Fragment>
      ))}
    </div>
  );
}
