/** Marks what was edited during play, and would be dropped by Stop. */
export function UnkeptMark() {
  return (
    <span
      class="unkept"
      role="img"
      aria-label="Not kept"
      data-tip="Edited during play. Stop drops it unless you keep it."
    />
  );
}
