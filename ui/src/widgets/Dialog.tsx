import { CircleAlert, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { closeDialog } from "../state/overlays";
import { IconButton } from "./Button";

export function Modal({ label, kind, children }: { label: string; kind: string; children: ComponentChildren }) {
  const ref = useRef<HTMLDialogElement>(null);
  // Selecting text and letting go over the backdrop is a click on it too, and must not close the dialog.
  const pressedOutside = useRef(false);

  useLayoutEffect(() => {
    const element = ref.current!;
    element.showModal();
    const first = element.querySelector<HTMLElement>("[data-first]");
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
    // Closing, unlike removing, hands the focus back.
    return () => element.close();
  }, []);

  return (
    <dialog
      ref={ref}
      class={kind}
      aria-label={label}
      onCancel={closeDialog}
      onClick={(event) => event.detail > 0 && pressedOutside.current && closeDialog()}
      onPointerDown={(event) => (pressedOutside.current = event.target === event.currentTarget)}
    >
      {children}
    </dialog>
  );
}

interface Props {
  title: string;
  error?: string | null;
  footer?: ComponentChildren;
  onSubmit?: () => void;
  children: ComponentChildren;
}

/** The control marked `data-first` gets the focus. */
export function Dialog({ title, error, footer, onSubmit, children }: Props) {
  function submit(event: Event) {
    event.preventDefault();
    onSubmit?.();
  }

  return (
    <Modal label={title} kind="dialog">
      <form onSubmit={submit}>
        <header>
          <h2 class="clip">{title}</h2>
          <IconButton icon={X} label="Close" data-tip={undefined} onClick={closeDialog} />
        </header>
        <div class="dialog-body">
          {children}
          {error && (
            <p class="error" role="alert">
              <CircleAlert />
              {error}
            </p>
          )}
        </div>
        {footer && <footer>{footer}</footer>}
      </form>
    </Modal>
  );
}
