// The body of a function that finds, in page coordinates, the middle of the viewport's rightmost `limit` pixels
// whose colour is between `low` and `high`.
const [low, high, limit] = arguments;
const canvas = document.querySelector("[data-testid=viewport]");
if (!(Number(canvas?.dataset.frames) > 0)) return null;

const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
const matches = (start) => [0, 1, 2].every((at) => data[start + at] >= low[at] && data[start + at] <= high[at]);
let [count, sumX, sumY] = [0, 0, 0];
for (let x = width - 1; x >= 0 && count < limit; x--) {
  for (let y = 0; y < height; y++) {
    if (matches(4 * (y * width + x))) {
      count += 1;
      sumX += x;
      sumY += y;
    }
  }
}
if (count === 0) return null;

const box = canvas.getBoundingClientRect();
const scale = box.width / width / count;
return [Math.round(box.left + sumX * scale), Math.round(box.top + sumY * scale)];
