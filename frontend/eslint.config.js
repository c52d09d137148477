import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import { readdirSync } from "node:fs";
import typescript from "typescript-eslint";

const features = readdirSync(new URL("src/features", import.meta.url));

/** Imports run one way: app, then features, then components, then api. */
function mayNotImport(folder, others) {
  const group = others.flatMap((other) => [`@/${other}/**`, `../**/${other}/**`]);
  const message = "Imports run from app to features to components to api, never across features.";
  return {
    files: [`src/${folder}/**`],
    rules: { "no-restricted-imports": ["error", { patterns: [{ group, message }] }] },
  };
}

export default defineConfig(
  { ignores: ["src/api/schema.d.ts", "test-results"] },
  {
    files: ["**/*.{ts,tsx}"],
    extends: [js.configs.recommended, typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']",
          message: "Names that people type must stay text.",
        },
      ],
    },
  },
  { files: ["src/**/*.{ts,tsx}"], extends: [hooks.configs.flat.recommended] },
  mayNotImport("api", ["app", "features", "components"]),
  mayNotImport("components", ["app", "features"]),
  features.map((feature) =>
    mayNotImport(`features/${feature}`, [
      "app",
      ...features.filter((other) => other !== feature).map((other) => `features/${other}`),
    ]),
  ),
);
