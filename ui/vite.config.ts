import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  build: {
    target: ["es2022", "safari16"],
    // The content security policy refuses fonts in data: URLs.
    assetsInlineLimit: 0,
    modulePreload: false,
    reportCompressedSize: false,
  },
});
