import { LoaderCircle, type LucideIcon } from "lucide-preact";
import type { ComponentProps } from "preact";
import { isEnabled, perform, shortcutText, type Action } from "../actions/action";

type NativeProps = Omit<ComponentProps<"button">, "icon" | "class" | "ref">;

interface ButtonProps extends NativeProps {
  icon?: LucideIcon;
  primary?: boolean;
  busy?: boolean;
}

export function Spinner() {
  return <LoaderCircle class="spin" />;
}

export function Button({ icon: Icon, primary, busy, children, ...rest }: ButtonProps) {
  return (
    <button type="button" class={primary ? "button primary" : "button"} aria-busy={busy} {...rest}>
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ icon: Icon, label, ...rest }: NativeProps & { icon: LucideIcon; label: string }) {
  return (
    <button type="button" class="icon-button" aria-label={label} data-tip={label} {...rest}>
      <Icon />
    </button>
  );
}

/** The props that make a button perform `action`. */
export function performing(action: Action) {
  return {
    disabled: !isEnabled(action),
    onClick: () => perform(action),
    "data-shortcut": action.shortcut && shortcutText(action.shortcut),
  };
}
