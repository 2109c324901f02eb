import { ListTree } from "lucide-preact";
import { addSequence, goes } from "../../actions/debug";
import { stop } from "../../state/debugger";
import { sequenceOwner } from "../../state/sequences";
import { ActionButton, Button, performing } from "../../widgets/Button";
import { StepBlock } from "./StepBlock";

export function Sequences() {
  const owner = sequenceOwner.value;
  if (!owner?.sequences.length) {
    return (
      <div class="empty">
        <p>
          A sequence is a list of steps that needs no code.{" "}
          {owner ? `${owner.name} has none yet.` : "Select an entity to give it one."}
        </p>
        <Button icon={ListTree} {...performing(addSequence)}>
          {addSequence.label}
        </Button>
      </div>
    );
  }
  return (
    <ol class="sequences" aria-label={`Sequences of ${owner.name}`}>
      {owner.sequences.map((sequence) => (
        <StepBlock key={sequence.id} step={sequence} />
      ))}
    </ol>
  );
}

export function SequenceTools() {
  return (
    <>
      {stop.value && [goes.on, goes.over].map((action) => <ActionButton key={action.label} action={action} />)}
      <ActionButton action={addSequence} />
    </>
  );
}
