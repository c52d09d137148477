import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const program = (name: string) =>
  fileURLToPath(new URL(`../../../.venv/bin/${name}`, import.meta.url));

/** Run one of the backend's programs to its end. */
export function run(name: "python" | "yoursprotop", ...options: string[]) {
  return execFileSync(program(name), options, { encoding: "utf8", stdio: "pipe" });
}

/** A real `yoursprotop serve`, with Ray, on a free loopback port. */
export async function serve(workspace: string, ...options: string[]) {
  const token = randomUUID();
  const child = spawn(
    program("yoursprotop"),
    ["serve", "--json", "--port", "0", "--workspace", workspace, ...options],
    {
      env: { ...process.env, YOURSPROTOP_TOKEN: token, YOURSPROTOP_LOG_LEVEL: "warning" },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  // A run that dies before its teardown must not leave a server behind.
  process.once("exit", () => child.kill());
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill();
    await exited;
  };
  for await (const line of createInterface(child.stdout)) {
    return { url: (JSON.parse(line) as { url: string }).url, token, stop };
  }
  throw new Error("The server exited before it gave its address.");
}

/** What the global set-up started: the address, the owner's token and the creatures' folder. */
export function server() {
  return JSON.parse(process.env.E2E_SERVER!) as { url: string; token: string; photos: string };
}
