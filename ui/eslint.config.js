import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({ ignores: ["dist", "src/api/generated.ts"] }, js.configs.recommended, {
  files: ["**/*.ts", "**/*.tsx"],
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { project: ["tsconfig.json", "tests/tsconfig.json"] } },
  rules: {
    eqeqeq: "error",
    "no-alert": "error",
    "no-eval": "error",
    "no-restricted-syntax": [
      "error",
      {
        selector: "JSXIdentifier[name='dangerouslySetInnerHTML'], Identifier[name='innerHTML']",
        message: "Names come from other people: show them as text.",
      },
    ],
    "@typescript-eslint/switch-exhaustiveness-check": "error",
    "@typescript-eslint/no-floating-promises": [
      "error",
      { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] },
    ],
  },
});
