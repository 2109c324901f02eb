import { CircleAlert } from "lucide-preact";
import { refetch } from "../state/query";
import { Button, Spinner } from "./Button";
import { EmptyState } from "./EmptyState";

/** Stands in for a list that has not come. */
export function Pending({ error }: { error?: string }) {
  if (!error) {
    return (
      <div class="empty" role="status" aria-label="Loading">
        <Spinner />
      </div>
    );
  }
  return (
    <EmptyState icon={CircleAlert} title="This could not be read">
      <p>{error}</p>
      <Button onClick={refetch}>Try again</Button>
    </EmptyState>
  );
}
