import { CircleAlert, Info, TriangleAlert, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { dismiss, toasts, type Toast } from "../state/toasts";
import { IconButton } from "./Button";

const LEVELS = {
  info: { Icon: Info, seconds: 4 },
  warning: { Icon: TriangleAlert, seconds: 10 },
  error: { Icon: CircleAlert, seconds: 15 },
};

function Notice({ id, level, message }: Toast) {
  const { Icon, seconds } = LEVELS[level];
  const [reading, setReading] = useState(false);

  useEffect(() => {
    if (reading) return;
    const timer = setTimeout(() => dismiss(id), seconds * 1000);
    return () => clearTimeout(timer);
  }, [id, seconds, reading]);

  return (
    <div
      class="toast"
      data-level={level}
      role={level === "error" ? "alert" : undefined}
      onPointerEnter={() => setReading(true)}
      onPointerLeave={() => setReading(false)}
    >
      <Icon />
      <p>{message}</p>
      <IconButton icon={X} label="Dismiss" onClick={() => dismiss(id)} />
    </div>
  );
}

export function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map((toast) => (
        <Notice key={toast.id} {...toast} />
      ))}
    </div>
  );
}
