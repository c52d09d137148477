import which from "which";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export const NO_CHROMIUM = "Chromium is not on PATH. Install it, or set CHROMIUM to its path.";

export const executablePath =
  process.env.CHROMIUM ??
  NAMES.map((name) => which.sync(name, { nothrow: true })).find((path) => path !== null);

export const launchOptions = {
  executablePath,
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
};
