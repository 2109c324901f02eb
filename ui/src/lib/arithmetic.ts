const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|pi|\S/g;
const LONGEST_INPUT = 200;

/** Reads `+ - * / % ^`, brackets and `pi`, with an optional `unit` at the end. Null unless the result is finite. */
export function evaluate(text: string, unit = ""): number | null {
  if (text.length > LONGEST_INPUT) return null;
  const trimmed = text.trim();
  const bare = unit && trimmed.endsWith(unit) ? trimmed.slice(0, -unit.length) : trimmed;
  // Many keypads have a comma for their decimal key.
  const tokens: string[] = bare.toLowerCase().replaceAll(",", ".").match(TOKEN) ?? [];
  let next = 0;

  function take(token: string): boolean {
    if (tokens[next] !== token) return false;
    next += 1;
    return true;
  }

  function sum(): number {
    let value = product();
    for (;;) {
      if (take("+")) value += product();
      else if (take("-")) value -= product();
      else return value;
    }
  }

  function product(): number {
    let value = signed();
    for (;;) {
      if (take("*")) value *= signed();
      else if (take("/")) value /= signed();
      else if (take("%")) value %= signed();
      else return value;
    }
  }

  function signed(): number {
    if (take("-")) return -signed();
    if (take("+")) return signed();
    const base = atom();
    if (!take("^")) return base;
    const exponent = signed();
    // NaN marks a syntax error, and NaN ** 0 would hide it.
    return Number.isNaN(base) ? NaN : base ** exponent;
  }

  function atom(): number {
    if (take("pi")) return Math.PI;
    if (!take("(")) return Number(tokens[next++]);
    const value = sum();
    return take(")") ? value : NaN;
  }

  const result = sum();
  return next === tokens.length && Number.isFinite(result) ? result + 0 : null;
}
