import { LoaderCircle, type LucideIcon } from "lucide-preact";
import type { ComponentProps } from "preact";
import { isEnabled, perform, type Action } from "../actions/action";
import { shortcutOf } from "../actions/keymap";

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
    "data-shortcut": shortcutOf(action),
  };
}

/** A button that is only an action's icon. It is pressed in while the action is checked. */
export function ActionButton({ action }: { action: Action & { icon: LucideIcon } }) {
  return (
    <IconButton icon={action.icon} label={action.label} aria-pressed={action.checked?.()} {...performing(action)} />
  );
}
