import { longEdit } from "../state/longEdit";

export function LongEditBar() {
  if (!longEdit.value) return null;
  const { label, done, total } = longEdit.value;
  return (
    <div class="arriving long-edit" role="status">
      <span class="clip">{label}</span>
      <span class="hint">{done < total ? `${Math.floor((100 * done) / total)}%` : "Saving"}</span>
      <progress aria-label={label} value={done} max={total} />
    </div>
  );
}
