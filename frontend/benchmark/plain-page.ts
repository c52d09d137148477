import type { Page } from "@playwright/test";
import type { Schemas } from "@/api/client";
import type { Bench } from "./bench";

/** The baseline: a page with no framework that fetches every gallery and lays them all out. */
export function inPlainPage<T>(bench: Bench, version: string, work: (page: Page) => Promise<T>) {
  return bench.inTab("/healthz", async (page) => {
    await page.waitForLoadState();
    await page.evaluate(layOut, { version, token: bench.token });
    return work(page);
  });
}

async function layOut({ version, token }: { version: string; token: string }) {
  const address = `/api/v1/versions/${version}/prototypes?order=inconsistency&patches=10&limit=1000`;
  const rows: string[] = [];
  for (let cursor: string | null = ""; cursor !== null;) {
    const headers = { Authorization: `Bearer ${token}` };
    const answer = await fetch(cursor ? `${address}&cursor=${cursor}` : address, { headers });
    const page = (await answer.json()) as Schemas["Page_Prototype_"];
    for (const { id, patches } of page.items) {
      const pictures = patches.map(
        ({ url }) => `<img loading=lazy width=126 height=126 src="${url}">`,
      );
      rows.push(`<article style="height:183px"><div>${id}</div>${pictures.join("")}</article>`);
    }
    cursor = page.next;
  }
  document.body.innerHTML = rows.join("");
}
