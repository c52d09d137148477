const DOWNLOAD_STARTED_MS = 60_000;

/** A download needs the token in a header, so it is fetched first and then handed over. */
export function saveFile(content: Blob, name: string) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_STARTED_MS);
}
