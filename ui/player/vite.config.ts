import { defineConfig } from "vite";

export default defineConfig({
  root: "player",
  base: "./",
  build: { target: ["es2022", "safari16"], assetsDir: "", modulePreload: false, reportCompressedSize: false },
});
