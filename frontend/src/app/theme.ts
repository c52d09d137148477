const KEY = "yoursprotop.theme";

/** With no stored choice, the system decides. */
export function applyTheme() {
  const chosen = localStorage.getItem(KEY);
  if (chosen) document.documentElement.dataset.theme = chosen;
}

export function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  localStorage.setItem(KEY, (localStorage.getItem(KEY) ?? system) === "dark" ? "light" : "dark");
  applyTheme();
}
