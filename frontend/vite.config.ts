import react from "@vitejs/plugin-react";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  resolve: { alias: { "@": fileURLToPath(new URL("src", import.meta.url)) } },
  build: {
    outDir: "../backend/yoursprotop/web",
    emptyOutDir: true,
    // The Content-Security-Policy allows no data: addresses.
    assetsInlineLimit: 0,
  },
  server: { proxy: { "/api": process.env.YOURSPROTOP_URL ?? "http://127.0.0.1:8000" } },
  test: { include: ["src/**/*.test.ts"] },
});
