interface Props<Value> {
  label: string;
  value: Value | null;
  options: { value: Value; label: string; tip?: string; disabled?: boolean }[];
  onPick: (value: Value) => void;
}

export function Segments<Value extends string>({ label, value, options, onPick }: Props<Value>) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          class="clip"
          aria-pressed={option.value === value}
          data-tip={option.tip}
          disabled={option.disabled}
          onClick={() => onPick(option.value)}
        >
          {option.label}
        </button>
      ))}
    </div>
  );
}
