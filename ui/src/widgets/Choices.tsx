import { useId } from "preact/hooks";

export interface Choice<Value> {
  value: Value;
  label: string;
  help: string;
}

interface Props<Value> {
  label: string;
  value: Value;
  choices: Choice<Value>[];
  onChange: (value: Value) => void;
}

export function Choices<Value extends string>({ label, value, choices, onChange }: Props<Value>) {
  const name = useId();
  return (
    <div class="labelled" role="radiogroup" aria-label={label}>
      <span>{label}</span>
      <div class="choices">
        {choices.map((choice) => (
          <label key={choice.value} class="choice">
            <input type="radio" name={name} checked={choice.value === value} onChange={() => onChange(choice.value)} />
            <strong>{choice.label}</strong>
            <span class="hint">{choice.help}</span>
          </label>
        ))}
      </div>
    </div>
  );
}
