import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

export function EmptyState({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children: ComponentChildren;
}) {
  return (
    <div class="empty">
      <Icon />
      <strong>{title}</strong>
      {children}
    </div>
  );
}
