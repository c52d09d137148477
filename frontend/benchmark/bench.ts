import type { Browser, Page } from "@playwright/test";
import createClient from "openapi-fetch";
import { call } from "@/api/call";
import { allPages } from "@/api/pages";
import type { paths } from "@/api/schema";
import type { Change } from "@/features/workbench/api/change-version";

export const VIEWPORT = { width: 1440, height: 900 };

/** A browser and a server to measure. */
export class Bench {
  readonly api;

  constructor(
    private readonly browser: Browser,
    readonly url: string,
    readonly token: string,
    readonly model: string,
  ) {
    this.api = createClient<paths>({ baseUrl: url, headers: { Authorization: `Bearer ${token}` } });
  }

  /** Do `work` in a new tab with an empty cache. */
  async inTab<T>(path: string, work: (page: Page) => Promise<T>) {
    const page = await this.browser.newPage({ viewport: VIEWPORT });
    page.setDefaultTimeout(120_000);
    // tsx wraps named functions in a helper, which the functions sent to the page then need.
    await page.addInitScript("globalThis.__name = (named) => named");
    try {
      await page.goto(`${this.url}${path}#token=${this.token}`, { waitUntil: "commit" });
      return await work(page);
    } finally {
      await page.close();
    }
  }

  prototypes(version: string) {
    return allPages((window) => {
      const params = { path: { version }, query: { ...window, order: "inconsistency" as const } };
      return call(() => this.api.GET("/api/v1/versions/{version}/prototypes", { params }));
    });
  }

  async patches(version: string, prototype: string, limit: number) {
    const params = { path: { version, prototype }, query: { limit } };
    const path = "/api/v1/versions/{version}/prototypes/{prototype}/patches";
    return (await call(() => this.api.GET(path, { params }))).items;
  }

  async change(version: string, body: Change) {
    const params = { path: { version }, query: { wait: 600 } };
    const path = "/api/v1/versions/{version}/changes";
    const { result, error } = await call(() => this.api.POST(path, { params, body }));
    if (!result) throw new Error(error ?? "The change did not end.");
    return result.version;
  }
}

export function milliseconds(samples: number[], percentile = 50) {
  const sorted = samples.toSorted((one, other) => one - other);
  return `${sorted[Math.ceil((percentile / 100) * sorted.length) - 1]!.toFixed(1)} ms`;
}

export const row = (figure: string, measured: string, target = "", baseline = "") =>
  console.log(`| ${figure} | ${measured} | ${target} | ${baseline} |`);
